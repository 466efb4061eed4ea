#pragma once

/// A cloud as a cellular automaton, and those who flee it. They may live in different simulators: an Evader
/// sends its position by id, and the cell of Air that it stands in answers by id.

#include "simweft/network/component.hpp"

namespace simweft::net {

struct AirSample {
  Quantity<"mg/m3"> concentration;
  /// The direction in which to leave, as a unit vector: across the wind, or in a calm, down the gradient.
  network::Point away;
  SIMWEFT_FIELDS(concentration, away)
};

/// A cell of a plane grid with four neighbours and no `wrap`. Each step hands shares of its mass to them, by
/// diffusion and upwind advection. Nothing leaves the grid, so a cloud gathers at its downwind edge.
struct Air {
  /// Towards the east and the north.
  Quantity<"m/s"> wind_x, wind_y;
  Quantity<"m2/s"> diffusivity = 10;
  /// Of the layer in which the cloud is mixed.
  Quantity<"m"> height = 50;
  SIMWEFT_FIELDS(wind_x, wind_y, diffusivity, height)

  struct Probe {
    std::string id;
    network::Point value;
    SIMWEFT_FIELDS(id, value)
  };
  struct Reading {
    std::string id;
    AirSample value;
    SIMWEFT_FIELDS(id, value)
  };

  struct State {
    Quantity<"kg"> mass;
    SIMWEFT_FIELDS(mass)
  };
  struct Kinds {
    network::UndirectedLinks<> near;
    SIMWEFT_FIELDS(near)
  };
  struct In {
    Input<Probe> probe;
    SIMWEFT_FIELDS(probe)
  };
  struct Out {
    Output<Reading> reading;
    SIMWEFT_FIELDS(reading)
  };

  void validate() const;
  void init(State& s, network::Self<Air>& self) const;
  void step(State& s, network::Self<Air>& self) const;
  void input(State& s, const In& x, network::Self<Air>& self) const;
};

/// Sends its position each `period`, and moves away while the last sample is above its `threshold`. With no
/// answer, it takes the air to be clean.
struct Evader {
  Duration period = std::chrono::seconds(20);
  Quantity<"mg/m3"> threshold = 0.01;
  Quantity<"m/s"> speed = 2;
  SIMWEFT_FIELDS(period, threshold, speed)

  struct State {
    AirSample air;
    bool alarmed = false;
    /// The integral of the concentration.
    Quantity<"mg.min/m3"> exposure;
    SIMWEFT_FIELDS(air, alarmed, exposure)
  };
  struct In {
    Input<AirSample> sample;
    SIMWEFT_FIELDS(sample)
  };
  struct Out {
    Output<network::Point> position;
    SIMWEFT_FIELDS(position)
  };

  void validate() const;
  void init(State& s, network::Self<Evader>& self) const;
  void wake(State& s, network::Self<Evader>& self) const;
  void input(State& s, const In& x) const;
};

}  // namespace simweft::net
