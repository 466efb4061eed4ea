#pragma once

/// Components of general use. docs/networks.md describes them.

#include "simweft/network/component.hpp"

namespace simweft::net {

using network::Links;
using network::Self;

/// Moves its value towards the mean of its neighbours' at each step.
struct Averager {
  /// The share of the difference that one step closes.
  double rate = 0.5;
  SIMWEFT_FIELDS(rate)

  struct State {
    double value = 0;
    SIMWEFT_FIELDS(value)
  };
  struct Kinds {
    Links<> near;
    SIMWEFT_FIELDS(near)
  };

  void validate() const;
  void step(State& state, Self<Averager>& self) const {
    if (self.links.near.empty()) return;
    double sum = 0;
    for (const auto& neighbour : self.links.near) sum += neighbour.state<Averager>().value;
    state.value += rate * (sum / static_cast<double>(self.links.near.size()) - state.value);
  }
};

/// A cell of a life-like automaton. The default is Conway's B3/S23.
struct Life {
  /// Bit n is set if a dead cell with n living neighbours comes alive, and if a living one survives.
  std::uint32_t births = 0b1000;
  std::uint32_t survivals = 0b1100;
  /// The chance that a cell is made alive at the start.
  double density = 0;
  SIMWEFT_FIELDS(births, survivals, density)

  struct State {
    bool alive = false;
    SIMWEFT_FIELDS(alive)
  };
  struct Kinds {
    Links<> near;
    SIMWEFT_FIELDS(near)
  };

  void validate() const;
  void init(State& state, Self<Life>& self) const { state.alive |= self.random().chance(density); }
  void step(State& state, Self<Life>& self) const {
    std::uint32_t living = 0;
    for (const auto& neighbour : self.links.near) living += neighbour.state<Life>().alive ? 1 : 0;
    state.alive = living < 32 && ((state.alive ? survivals : births) >> living & 1) != 0;
  }
};

/// Clones itself and dies at constant rates: a linear birth and death process.
struct Breeder {
  Quantity<"1/s"> birth_rate = 1;
  Quantity<"1/s"> death_rate = 0;
  SIMWEFT_FIELDS(birth_rate, death_rate)

  struct State {
    std::int64_t generation = 0;
    SIMWEFT_FIELDS(generation)
  };
  struct Kinds {
    Links<> near;
    SIMWEFT_FIELDS(near)
  };

  void validate() const;
  void init(State& state, Self<Breeder>& self) const;
  void wake(State& state, Self<Breeder>& self) const;
  void born(State& state, Self<Breeder>& self) const;
};

void add_models(Registry& registry);

}  // namespace simweft::net
