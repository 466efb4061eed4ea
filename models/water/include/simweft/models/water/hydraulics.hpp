#pragma once

/// Components between which water flows by their levels. They take explicit steps, so their error is in
/// proportion to the network's `step`, and one that is too long to be stable fails the run.

#include "simweft/network/component.hpp"

namespace simweft::water {

using network::Self;
using network::UndirectedLinks;

/// Open water with upright sides: a tank, a reach of a river or the sea.
struct Tank {
  Quantity<"m2"> area = 1;
  Quantity<"m3/s"> inflow;
  /// The level of a boundary changes only from outside, whatever flows in or out.
  bool boundary = false;
  SIMWEFT_FIELDS(area, inflow, boundary)

  /// The flow for each metre of difference in level. The lesser of a pipe's two ends holds.
  struct Pipe {
    Quantity<"m2/s"> conductance = 0.01;
    SIMWEFT_FIELDS(conductance)
  };
  struct State {
    Quantity<"m"> level;
    /// A boundary's counts what it has taken in.
    Quantity<"m3"> volume;
    SIMWEFT_FIELDS(level, volume)
  };
  struct Kinds {
    UndirectedLinks<void, Pipe> pipe;
    UndirectedLinks<double> intake, outfall;
    SIMWEFT_FIELDS(pipe, intake, outfall)
  };

  void validate() const;
  void init(State& s) const;
  void receive(State& s, Self<Tank>& self) const;
  void step(State& s, Self<Tank>& self) const;
};

/// A submerged gate from the Tank at its `intake` to the one at its `outfall`. It shuts against a backflow.
struct Gate {
  Quantity<"m2"> opening = 1;
  double discharge_coefficient = 0.6;
  SIMWEFT_FIELDS(opening, discharge_coefficient)

  struct State {
    Quantity<"m3/s"> flow;
    SIMWEFT_FIELDS(flow)
  };
  struct Kinds {
    UndirectedLinks<double> intake, outfall;
    SIMWEFT_FIELDS(intake, outfall)
  };

  void validate() const;
  void step(State& s, Self<Gate>& self) const;
};

/// A column of a slope, one metre wide. Rain soaks through its unsaturated soil into the saturated soil
/// below, which drains to the neighbours by Darcy's law. What rises above the ground runs off.
struct Soil {
  /// Its extent down the slope, the level of the rock beneath it, and the soil's depth.
  Quantity<"m"> length = 1, bed, depth = 5;
  Quantity<"m/d"> conductivity = 1;
  /// The share of the soil's volume that drains.
  double porosity = 0.3;
  Quantity<"mm/d"> rain;
  /// The mean time that water takes through the unsaturated soil.
  Quantity<"d"> soaking = 1;
  /// The slope's angle and the soil's angle of friction, in degrees.
  double incline = 20, friction = 30;
  Quantity<"kPa"> cohesion = 5;
  Quantity<"kg/m3"> density = 1900;
  /// Open water, whose `table` changes only from outside.
  bool boundary = false;
  SIMWEFT_FIELDS(length, bed, depth, conductivity, porosity, rain, soaking, incline, friction, cohesion,
                 density, boundary)

  struct State {
    /// The water on its way down, and the height of the saturated soil above the bed.
    Quantity<"m"> unsaturated, table;
    /// The factor of safety of an infinite slope against sliding on the bed. It fails below 1.
    double safety = 0;
    /// What it holds, and all that has rained on it and that has run off it or into open water.
    Quantity<"m3"> storage, gained, lost;
    SIMWEFT_FIELDS(unsaturated, table, safety, storage, gained, lost)
  };
  struct Kinds {
    UndirectedLinks<> seepage;
    SIMWEFT_FIELDS(seepage)
  };

  void validate() const;
  void init(State& s) const;
  void step(State& s, Self<Soil>& self) const;
};

}  // namespace simweft::water
