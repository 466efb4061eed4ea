#pragma once

#include "simweft/network/component.hpp"

namespace simweft::net {

/// A piece of a plant, placed at its upper end. A tip grows one mature shoot, and if it is mature itself, a
/// young one to the side: the L-system A -> AB, B -> A.
struct Shoot {
  /// How long a shoot is a tip, and the generation that stays one.
  Duration interval = std::chrono::hours(24 * 7);
  std::int64_t generations = 10;
  /// A shoot's length as a share of its parent's.
  double taper = 0.85;
  /// In degrees: how a side shoot turns away, and the most that any shoot strays by chance.
  double branching = 40;
  double wobble = 8;
  SIMWEFT_FIELDS(interval, generations, taper, branching, wobble)

  struct State {
    std::int64_t generation = 0;
    bool mature = true;
    bool tip = true;
    /// The tips that it carries, of which the stem brings word.
    std::int64_t carried = 1;
    Quantity<"m"> length = 0.3;
    /// In degrees, clockwise from upright.
    double heading = 0;
    SIMWEFT_FIELDS(generation, mature, tip, carried, length, heading)
  };
  /// `stem` joins a shoot to its parent. `near` is left to the scenario's rules.
  struct Kinds {
    network::UndirectedLinks<std::int64_t> stem;
    network::Links<> near;
    SIMWEFT_FIELDS(stem, near)
  };

  void validate() const;
  void init(State& s, network::Self<Shoot>& self) const;
  void receive(State& s, network::Self<Shoot>& self) const;
  void wake(State& s, network::Self<Shoot>& self) const;
  void born(State& s, network::Self<Shoot>& self) const;
};

}  // namespace simweft::net
