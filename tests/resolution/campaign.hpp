#pragma once

#include <map>
#include <string>
#include <vector>

#include "rig.hpp"
#include "simweft/core/codec.hpp"

namespace simweft::test {

/// What really happened inside the models of a campaign, kept where the hierarchy cannot see it.
struct Truth {
  /// By leaf: how many models hold it now.
  std::map<int, int> holders;
  /// By entity: the men that it lost while it was held.
  std::map<int, std::int64_t> losses;
  double fuel_burnt = 0;
  /// By the number of the delivery: the amount that has arrived.
  std::map<std::int64_t, std::int64_t> delivered;
  /// Each take, with its time and state.
  std::vector<std::string> takes;
};

/// A random hierarchy with random owners, updates, interactions and switches of all three kinds. Everything
/// that moves has stopped by `end`.
struct Campaign {
  static constexpr Time busy = 60s;
  static constexpr Time end = 200s;

  struct Unit {
    int parent = -1;
    int level = 0;
    std::vector<int> parts;
    std::int64_t men = 0;
    double fuel = 0;
  };
  struct Delivery {
    Time time;
    int target;
    std::int64_t amount;
  };

  explicit Campaign(std::uint64_t seed);

  /// With `watched`, subscribers at each level and one that follows the switches are added.
  std::unique_ptr<Rig> rig(Truth& truth, bool watched = true) const;
  /// The model of the owner with that number.
  std::unique_ptr<Simulator> owner(int number, Truth& truth) const;

  static std::string id(int unit) { return "u" + std::to_string(unit); }
  static int unit(const Value& id) { return std::stoi(id.text().substr(1)); }
  bool contains(int whole, int part) const;
  std::vector<int> leaves(int whole) const;

  Random random;
  int levels;
  std::vector<Unit> units;
  std::vector<Duration> steps;
  std::string table;
  std::string scenario;
  std::vector<std::pair<Time, Value>> orders;
  std::vector<Delivery> deliveries;

 private:
  int grow(int parent, int level);
  void write_scenario();
  void write_switch();
  Time moment() { return 500ms * random.below(120); }
  int any_unit() { return static_cast<int>(random.below(units.size())); }

  std::vector<int> owned_levels_;
};

}  // namespace simweft::test
