#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <variant>

#include "simweft/models/wargame/messages.hpp"

/// The messages inside a battle. They name a unit by its position in the roster.
namespace simweft::wargame {

using UnitIndex = std::uint32_t;
inline constexpr UnitIndex nobody = UINT32_MAX;

struct Point {
  double x = 0;
  double y = 0;
  SIMWEFT_FIELDS(x, y)

  friend bool operator==(const Point&, const Point&) = default;
};

inline double distance(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// The first multiple of `period` after `time`.
inline Time next_tick(Time time, Duration period) { return period * (time.ns() / period.ns() + 1); }

/// A unit's condition, from the umpire.
struct Status {
  /// Neither dormant nor destroyed.
  bool active = false;
  int strength = 0;
  Point at;
  Duration period;
  /// How often the unit has been put somewhere from outside. `at` is news to the unit only if this is.
  std::uint32_t placing = 0;
  SIMWEFT_FIELDS(active, strength, at, period, placing)
};

struct Contact {
  UnitIndex unit = nobody;
  Point at;
  double distance = 0;
  SIMWEFT_FIELDS(unit, at, distance)
};

/// The enemies nearest to the unit `to`, nearest first.
struct Sight {
  UnitIndex to = nobody;
  std::uint32_t count = 0;
  std::array<Contact, 6> nearest;
  SIMWEFT_FIELDS(to, count, nearest)

  std::span<const Contact> contacts() const { return {nearest.data(), count}; }
};

/// A call for fire on the place where an enemy was seen.
struct Call {
  UnitIndex from = nobody;
  UnitIndex to = nobody;
  Point target;
  Time seen;
  SIMWEFT_FIELDS(from, to, target, seen)
};

struct Directive {
  Task task = Task::halt;
  Point place;
  SIMWEFT_FIELDS(task, place)
};

/// For the command and control of the unit `to`.
struct Mail {
  UnitIndex to = nobody;
  std::variant<Status, Call, Directive> content;
  SIMWEFT_FIELDS(to, content)
};

/// From command and control to manoeuvre: where to go, if anywhere.
struct Course {
  std::optional<Point> goal;
  SIMWEFT_FIELDS(goal)
};

// What units do, for the umpire to judge.

struct Move {
  UnitIndex unit = nobody;
  Point to;
  std::uint32_t placing = 0;
};

struct Look {
  UnitIndex unit = nobody;
};

/// A shot that kills.
struct Shot {
  UnitIndex unit = nobody;
  UnitIndex target = nobody;
};

struct Salvo {
  UnitIndex unit = nobody;
  Point aim;
  SIMWEFT_FIELDS(unit, aim)
};

}  // namespace simweft::wargame
