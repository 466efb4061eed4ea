#pragma once

#include <span>
#include <vector>

#include "simweft/bus/coupling.hpp"

namespace simweft::bus {

/// A simulator's place in the order of names, which settles every tie.
using StationId = std::uint32_t;

/// When a message that leaves at `sent` reaches a receiver with that `step`: rules 4 and 6. Gives never_tag
/// if that is past the end of time.
constexpr Tag arrival_tag(Tag sent, Duration delay, Duration step) {
  const auto later = [](Time time, std::int64_t ns) {
    return ns < never.ns() - time.ns() ? Tag{Time::from_ns(time.ns() + ns), 0} : never_tag;
  };
  const Tag tag = delay == Duration{} ? sent : later(sent.time, delay.ns());
  if (step == Duration{}) return tag;
  const std::int64_t past = tag.time.ns() % step.ns();
  return past == 0 && tag.microstep == 0 ? tag : later(tag.time, step.ns() - past);
}

/// A link as the data controller follows it.
struct Route {
  StationId sender = 0;
  StationId receiver = 0;
  std::uint32_t input = 0;
  bool transforms = false;
  Duration delay;
  /// The receiver's.
  Duration step;
  const Link* link = nullptr;
};

/// A coupling scheme laid out for running: simulators in name order, and each port's links side by side.
/// Equal schemes give equal numbers in every process.
class Wiring {
 public:
  /// The scheme must outlive it, unchanged.
  explicit Wiring(const CouplingScheme& scheme);

  const CouplingScheme& scheme() const { return scheme_; }
  StationId size() const { return static_cast<StationId>(positions_.size()); }
  /// The station's position in the scheme.
  std::uint32_t position(StationId station) const { return positions_[station]; }
  const Participant& participant(StationId station) const {
    return scheme_.participants()[position(station)];
  }

  /// Numbers the output ports of all stations in one sequence.
  std::uint32_t port_number(StationId station, std::uint32_t port) const {
    return first_ports_[station] + port;
  }
  std::uint32_t output_count(StationId station) const {
    return first_ports_[station + 1] - first_ports_[station];
  }

  /// By sender, then port, then the order of the links.
  std::span<const Route> routes() const { return routes_; }
  std::span<const Route> routes(StationId station, std::uint32_t port) const {
    const std::uint32_t number = port_number(station, port);
    return {routes_.data() + first_routes_[number], routes_.data() + first_routes_[number + 1]};
  }

  /// A hash of the simulators' names and of the ports that each route joins.
  std::uint64_t fingerprint() const;

 private:
  const CouplingScheme& scheme_;
  std::vector<std::uint32_t> positions_;
  std::vector<std::uint32_t> first_ports_;
  std::vector<std::uint32_t> first_routes_;
  std::vector<Route> routes_;
};

}  // namespace simweft::bus
