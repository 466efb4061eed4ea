#pragma once

#include "simweft/devs/model.hpp"
#include "simweft/models/radio/messages.hpp"

namespace simweft::radio {

/// Lets a network run alone. Stations "1", "2" and so on stand evenly on a circle, and send data to "base" at
/// its centre, together as one Poisson stream.
struct Traffic {
  int stations = 20;
  Quantity<"m"> radius = 3000;
  Quantity<"W"> power = 1;
  /// The mean time between two messages.
  Duration interval = 2s;
  std::int64_t bits = 9600;
  SIMWEFT_FIELDS(stations, radius, power, interval, bits)

  struct Out {
    Output<Station> stations;
    Output<Data> data;
    SIMWEFT_FIELDS(stations, data)
  };

  struct State {
    /// Of the next message. 0 stands for placing the stations.
    std::int64_t id = 0;
    std::uint64_t sender = 0;
    Duration wait;
    SIMWEFT_FIELDS(id, sender, wait)
  };

  void validate() const;
  Duration time_advance(const State& s) const { return s.wait; }
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
};

}  // namespace simweft::radio
