// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <memory>
#include <vector>

#include "simweft/models/radio/equipment.hpp"

namespace simweft::ns3_bridge {

/// The nets of radio::Network on ns-3's scheduler, spectrum channel, two-ray model and half-duplex radio.
/// ns-3 is a singleton, so a process has at most one.
class Network {
 public:
  Network(const radio::LinkBudget& link, const radio::Procedure& procedure, std::uint64_t seed);
  ~Network();

  void place(const radio::Station& station);
  void send(const radio::Voice& voice);
  void send(const radio::Data& data);

  /// The time of ns-3's next event.
  Time next() const;
  /// Runs every event up to and at `time`, and returns the outcomes since the last call.
  std::vector<radio::Outcome> advance(Time time);

 private:
  class World;
  std::unique_ptr<World> world_;
};

}  // namespace simweft::ns3_bridge
