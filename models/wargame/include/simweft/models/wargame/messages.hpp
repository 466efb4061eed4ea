#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

/// What goes into a battle and what comes out.
namespace simweft::wargame {

using Metres = Quantity<"m">;

/// A unit as it stands. `side` is "blue" or "red".
struct UnitReport {
  std::string id;
  std::string side;
  int strength = 0;
  Metres x;
  Metres y;
  SIMWEFT_FIELDS(id, side, strength, x, y)
};

SIMWEFT_ENUM(Weapon, rifle, shell)

/// The unit `id` has lost `killed` soldiers to the unit `by`.
struct Loss {
  std::string id;
  std::string side;
  int killed = 0;
  std::string by;
  Weapon weapon = Weapon::rifle;
  SIMWEFT_FIELDS(id, side, killed, by, weapon)
};

/// `take` makes a unit active, `release` makes it dormant, and `pace` changes only its period.
SIMWEFT_ENUM(SwitchAction, take, release, pace)

/// Hands a unit to the battle or takes it away. What is absent stays as it is.
struct Switch {
  SwitchAction action = SwitchAction::take;
  std::string id;
  std::optional<int> strength;
  std::optional<Metres> x;
  std::optional<Metres> y;
  std::optional<Duration> period;
  SIMWEFT_FIELDS(action, id, strength, x, y, period)
};

SIMWEFT_ENUM(Task, move, halt, fire)

/// Tells a unit to move to a place, to halt, or to fire its guns at a place. It needs no radio.
struct Order {
  Task task = Task::move;
  std::string unit;
  std::optional<Metres> x;
  std::optional<Metres> y;
  SIMWEFT_FIELDS(task, unit, x, y)
};

/// An order that could not be carried out, and changed nothing.
struct Refusal {
  std::string unit;
  std::string reason;
  SIMWEFT_FIELDS(unit, reason)
};

/// Where a unit's radio is. Its power is 0 while the unit is dormant, and once it is destroyed.
struct Radio {
  std::string id;
  Metres x;
  Metres y;
  Quantity<"W"> power;
  SIMWEFT_FIELDS(id, x, y, power)
};

/// A call for fire as a network sees it: its length, and not what it says.
struct Transmission {
  std::int64_t id = 0;
  std::string from;
  std::string to;
  std::string net;
  /// As speech, and as data.
  Duration duration;
  std::int64_t bits = 0;
  SIMWEFT_FIELDS(id, from, to, net, duration, bits)
};

/// The transmission `id` has reached its addressee.
struct Reception {
  std::int64_t id = 0;
  SIMWEFT_FIELDS(id)
};

}  // namespace simweft::wargame
