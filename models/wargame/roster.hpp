#pragma once

#include <string_view>
#include <unordered_map>

#include "mail.hpp"
#include "simweft/models/wargame/battle.hpp"

namespace simweft::wargame {

/// Coordinates lie within this many metres of the origin.
inline constexpr double map_edge = 1e8;
inline bool is_on_map(Point point) { return std::abs(point.x) <= map_edge && std::abs(point.y) <= map_edge; }
inline constexpr int max_strength = 1'000'000;

/// A battle's parameters, checked and with every name resolved. Its models share one, which never changes.
class Roster {
 public:
  struct Unit {
    std::string id;
    Side side = Side::blue;
    const UnitType* type = nullptr;
    int strength = 0;
    Point start;
    std::optional<Point> objective;
    /// Whom it calls for fire, in turn.
    std::span<const UnitIndex> calls;
    std::string net;
    /// Whether it calls or is called.
    bool has_radio = false;
  };

  /// Throws a ParameterError.
  explicit Roster(const Battle& battle);
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  UnitIndex size() const { return static_cast<UnitIndex>(units_.size()); }
  const Unit& operator[](UnitIndex unit) const { return units_[unit]; }
  /// `nobody` if no unit has that id.
  UnitIndex find(const std::string& id) const;
  /// The farthest that any unit sees.
  double sight() const { return sight_; }

  const Doctrine doctrine;
  const Duration period;
  const bool dormant;
  const Comms comms;
  const double tx_power;

 private:
  class Reader;

  std::vector<UnitType> types_;
  std::vector<Unit> units_;
  std::unordered_map<std::string, UnitIndex> indexes_;
  /// By each name in the column `calls`.
  std::unordered_map<std::string, std::vector<UnitIndex>> callees_;
  double sight_ = 0;
};

}  // namespace simweft::wargame
