#pragma once

#include <vector>

#include "simweft/bus/station.hpp"
#include "simweft/resolution/entities.hpp"
#include "subject.hpp"

namespace simweft::hla {

/// Adds the hidden simulator from which hosts' requests reach `entities`. It never runs.
void add_host(CouplingScheme& scheme);

/// The first multiple of `step` that is not before `time`, or `time` itself without a step.
inline Time next_multiple(Time time, Duration step) { return bus::arrival_tag({time, 0}, {}, step).time; }

/// Passes hosts' requests for switches to `entities`, and its verdicts back. It belongs to the federate of
/// that simulator.
class HostDesk {
 public:
  /// Requests take effect at multiples of `step`, unless that is zero. The link and the wiring must outlive
  /// it.
  HostDesk(RtiLink& link, const fom::Fom& fom, const bus::Wiring& wiring, Duration step);
  HostDesk(const HostDesk&) = delete;
  HostDesk& operator=(const HostDesk&) = delete;
  /// Refuses the requests that the run did not get to.
  ~HostDesk();

  /// Takes an interaction if it is a request.
  void hear(Event& event);
  /// Appends the requests that have come, none before `earliest`.
  void deliver(Time earliest, Tag last, std::vector<bus::Delivery>& deliveries);
  /// Answers the requests that these entries decide.
  void answer(std::span<const bus::Entry> entries);
  void granted(Time time) { granted_ = time; }

 private:
  struct Request {
    Value number;
    resolution::SwitchRequest wish;
    /// Nothing if it came in receive order.
    std::optional<Time> stamp;
    bool delivered = false;
  };

  void respond(const Request& request, Time time, bool accepted, const std::string& reason);

  RtiLink& link_;
  Subject request_;
  Subject response_;
  Duration step_;
  /// From the hidden simulator to `entities`.
  std::uint32_t route_ = 0;
  bus::StationId sender_ = 0;
  bus::StationId entities_ = 0;
  std::uint32_t switches_;
  /// In the order in which they came.
  std::vector<Request> open_;
  std::uint32_t count_ = 0;
  std::uint32_t delivered_ = 0;
  Time granted_;
};

}  // namespace simweft::hla
