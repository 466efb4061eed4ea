#pragma once

#include "simweft/devs/model.hpp"

namespace simweft::water {

enum class Cover : std::uint8_t { covered, open };

/// Stores the runoff of a catchment and meets demands from it for as long as it lasts.
///
/// At each tag with inputs it loses what has evaporated since the last one, collects rain and inflow, meets
/// the sum of the demands, and spills what is over its capacity, in that order. It reports one microstep
/// later. A negative input is an Error. `Kind` only chooses the default of `surface`.
template <Cover Kind>
struct Basin {
  Quantity<"m3"> capacity = 2e6;
  /// The share of the capacity that is filled at the start.
  double initial_fill = 0.5;
  /// The land that drains into it, and the share of that land's rain which arrives.
  Quantity<"m2"> catchment = 3e7;
  double runoff = 0.4;
  /// The open water, which collects all of its rain and evaporates at a steady rate.
  Quantity<"m2"> surface = Kind == Cover::open ? 5e5 : 0;
  Quantity<"mm/d"> evaporation = 4;
  SIMWEFT_FIELDS(capacity, initial_fill, catchment, runoff, surface, evaporation)

  /// Each message is an amount, not a rate.
  struct In {
    Input<double, "mm"> rain;
    Input<double, "m3"> inflow;
    Input<double, "m3"> demand;
    SIMWEFT_FIELDS(rain, inflow, demand)
  };

  /// `supply` answers each tag's demands, even with 0. `storage` is sent at the start and after each tag with
  /// inputs, and the others only when they are above 0.
  struct Out {
    Output<double, "m3"> supply;
    Output<double, "m3"> storage;
    Output<double, "m3"> collected;
    Output<double, "m3"> spill;
    Output<double, "m3"> evaporated;
    SIMWEFT_FIELDS(supply, storage, collected, spill, evaporated)
  };

  /// Volumes in m3: what it holds, and what it has yet to report.
  struct State {
    double storage = 0;
    bool reporting = false;
    bool asked = false;
    double supply = 0;
    double collected = 0;
    double spill = 0;
    double evaporated = 0;
    SIMWEFT_FIELDS(storage, reporting, asked, supply, collected, spill, evaporated)
  };

  void validate() const;
  void init(State& s) const { s = {.storage = initial_fill * capacity, .reporting = true}; }
  Duration time_advance(const State& s) const { return s.reporting ? Duration{} : never; }
  void output(const State& s, Out& y) const;
  void internal(State& s) const { s = {.storage = s.storage}; }
  void external(State& s, Duration elapsed, const In& x) const;
};

/// A covered basin, which loses nothing to the air.
using Reservoir = Basin<Cover::covered>;
/// An open one.
using Pond = Basin<Cover::open>;

}  // namespace simweft::water
