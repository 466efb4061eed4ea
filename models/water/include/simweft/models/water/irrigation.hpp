#pragma once

/// The components of an irrigation district. They suit a step of a day, with the water arriving within it.
/// The seasons follow the run's dates.
///
/// Links: `air` joins a component to its Atmosphere, and `crop` a Paddy to its Rice. `runoff`, `water` and
/// `request` are directed and carry volumes in m3.
///
/// Those that hold water keep the same books, in m3: the `storage`, what has been `gained` from outside the
/// network and `lost` to it, and what has been `forwarded`, which is all that was sent less all that was
/// received. Over a network, the sum of `forwarded` is the water that is on its way.

#include <optional>

#include "simweft/network/component.hpp"

namespace simweft::water {

using network::DirectedLinks;
using network::Self;
using network::UndirectedLinks;

/// Turns weather records into the rain and the evaporative demand of each step.
struct Atmosphere {
  /// In degrees north.
  double site_latitude = 37;
  SIMWEFT_FIELDS(site_latitude)

  struct State {
    /// What falls in this step.
    Quantity<"mm"> precipitation;
    /// That of grass. It holds until it is set, or until temperatures give it by Hargreaves' equation.
    Quantity<"mm/d"> reference_et = 4;
    std::optional<double> high;
    std::optional<double> low;
    SIMWEFT_FIELDS(precipitation, reference_et, high, low)
  };
  struct Kinds {
    UndirectedLinks<> air;
    SIMWEFT_FIELDS(air)
  };
  /// The temperatures are the day's extremes.
  struct In {
    Input<double, "mm"> rain;
    Input<double, "degC"> temp_max;
    Input<double, "degC"> temp_min;
    SIMWEFT_FIELDS(rain, temp_max, temp_min)
  };

  void validate() const;
  void step(State& s) const;
  void input(State& s, const In& x, Self<Atmosphere>& self) const;
};

/// Land whose soil evaporates in proportion to its wetness. What the soil cannot hold drains as `runoff`.
struct Watershed {
  Quantity<"m2"> area;
  Quantity<"mm"> soil_capacity = 100;
  /// The time in which draining water falls to 1/e.
  Quantity<"d"> recession = 10;
  SIMWEFT_FIELDS(area, soil_capacity, recession)

  struct State {
    Quantity<"mm"> soil, draining;
    Quantity<"m3"> storage, gained, lost, forwarded;
    SIMWEFT_FIELDS(soil, draining, storage, gained, lost, forwarded)
  };
  struct Kinds {
    UndirectedLinks<> air;
    DirectedLinks<double> runoff;
    SIMWEFT_FIELDS(air, runoff)
  };

  void validate() const;
  void init(State& s) const;
  void step(State& s, Self<Watershed>& self) const;
};

/// A reservoir. It releases what is requested for as long as it lasts, and spills what is over its capacity.
struct Dam {
  Quantity<"m3"> capacity = 1e6;
  double initial_fill = 0.5;
  /// The open water, which collects rain and evaporates. Without any, it needs no `air`.
  Quantity<"m2"> surface;
  /// The share of a release that it expects to reach the fields.
  double efficiency = 1;
  SIMWEFT_FIELDS(capacity, initial_fill, surface, efficiency)

  struct State {
    Quantity<"m3"> storage, gained, lost, forwarded;
    SIMWEFT_FIELDS(storage, gained, lost, forwarded)
  };
  struct Kinds {
    UndirectedLinks<> air;
    DirectedLinks<double> runoff, water, request;
    SIMWEFT_FIELDS(air, runoff, water, request)
  };
  /// Water from outside the network, such as a pump's.
  struct In {
    Input<double, "m3"> inflow;
    SIMWEFT_FIELDS(inflow)
  };
  struct Out {
    Output<double, "m3"> released, spilled;
    SIMWEFT_FIELDS(released, spilled)
  };

  void validate() const;
  void init(State& s) const { s.storage = initial_fill * capacity; }
  void receive(State& s, Self<Dam>& self) const;
  void step(State& s, Self<Dam>& self) const;
  void input(State& s, const In& x, Self<Dam>& self) const;
};

/// Passes requests up and water down. Like a Dam, it divides the water among its outlets by what the paddies
/// below each of them lack, or evenly if they lack nothing. Water that reaches a dead end is lost.
struct Canal {
  /// The share of the water that seeps away.
  double seepage = 0;
  SIMWEFT_FIELDS(seepage)

  struct State {
    Quantity<"m3"> lost, forwarded;
    SIMWEFT_FIELDS(lost, forwarded)
  };
  struct Kinds {
    DirectedLinks<double> water, request;
    SIMWEFT_FIELDS(water, request)
  };

  void validate() const;
  void receive(State& s, Self<Canal>& self) const;
};

/// A crop and its calendar, for any number of paddies, with the crop coefficient curve of FAO-56.
struct Rice {
  /// The day of the year of transplanting.
  double planting_day = 130;
  /// The paddies are flooded from `preparation` before planting to the end of the mid-season.
  Quantity<"d"> preparation = 10, initial_stage = 30, development = 30, mid_season = 60, late_season = 30;
  /// `kc_fallow` holds outside the season.
  double kc_initial = 1.05, kc_mid = 1.2, kc_end = 0.75, kc_fallow = 0.5;
  /// The share of the soil's available water that it takes up without stress: RAW / TAW.
  double depletion_fraction = 0.2;
  SIMWEFT_FIELDS(planting_day, preparation, initial_stage, development, mid_season, late_season, kc_initial,
                 kc_mid, kc_end, kc_fallow, depletion_fraction)

  /// For the step that has begun.
  struct State {
    double kc = 0;
    bool flooded = false;
    SIMWEFT_FIELDS(kc, flooded)
  };
  struct Kinds {
    UndirectedLinks<> crop;
    SIMWEFT_FIELDS(crop)
  };

  void validate() const;
  State on(double day) const;
  void init(State& s, Self<Rice>& self) const;
  void step(State& s, Self<Rice>& self) const;
};

/// A field with a pond over its root zone. Once the pond is gone, the crop draws on the soil under the water
/// stress of FAO-56. While the crop is to be flooded, each step requests what is missing from `target_depth`.
struct Paddy {
  Quantity<"m2"> area;
  /// Water above the `outlet_height` runs off.
  Quantity<"mm"> target_depth = 50, outlet_height = 60;
  /// From the pond into the ground.
  Quantity<"mm/d"> percolation = 5;
  /// The total available water of the root zone, TAW.
  Quantity<"mm"> available_water = 60;
  /// The most that it requests.
  Quantity<"mm/d"> intake = 30;
  SIMWEFT_FIELDS(area, target_depth, outlet_height, percolation, available_water, intake)

  struct State {
    Quantity<"mm"> pond, depletion;
    /// In the last step: the crop's evapotranspiration, what it fell short by while it was to be flooded, and
    /// the request.
    Quantity<"m3"> used, unmet, requested;
    Quantity<"m3"> storage, gained, lost, forwarded;
    SIMWEFT_FIELDS(pond, depletion, used, unmet, requested, storage, gained, lost, forwarded)
  };
  struct Kinds {
    UndirectedLinks<> air, crop;
    DirectedLinks<double> water, request;
    SIMWEFT_FIELDS(air, crop, water, request)
  };

  void validate() const;
  void init(State& s) const;
  void receive(State& s, Self<Paddy>& self) const;
  void step(State& s, Self<Paddy>& self) const;
};

}  // namespace simweft::water
