#pragma once

#include <queue>
#include <vector>

#include "simweft/bus/carrier.hpp"
#include "simweft/bus/horizons.hpp"
#include "system.hpp"

namespace simweft::bus {

/// One rank's part in moving all ranks on by windows, for a carrier.
///
/// A window ends at the earliest time at which a message that is not yet sent could cross between two ranks.
/// So it skips the times at which nothing happens, and what is sent within it arrives after it.
class Windows {
 public:
  /// `homes` holds the rank of each station. All must outlive it.
  Windows(System& system, Carrier& carrier, const std::vector<unsigned>& homes, unsigned self);

  /// Hands new entries to the carrier. Only the deliveries after the run's end stay in other ranks' inboxes.
  void dispatch(std::span<const Entry> entries);
  /// The earliest arrival of what this rank has sent to that station and the carrier still holds.
  Tag flying(StationId id) const { return flying_[id].empty() ? never_tag : Tag{flying_[id].top(), 0}; }
  void write(unsigned rank, std::string& out);
  void read(unsigned rank, std::string_view& in);

  /// The next tag at which an input from outside may come.
  Tag opening() const { return {carrier_.opening(end_), 0}; }
  /// Begins the next window, from horizons that all ranks have computed alike.
  void open(const Horizons& horizons);
  /// Waits until all inputs of the window are in their inboxes.
  void await(Tag floor);
  Tag end() const { return {end_, 0}; }

  void abandon() { carrier_.abandon(); }

 private:
  System& system_;
  Carrier& carrier_;
  std::vector<StationId> remote_;
  /// The routes between any two ranks.
  std::vector<Route> crossing_;
  std::vector<std::priority_queue<Time, std::vector<Time>, std::greater<>>> flying_;
  /// The earliest arrival of what the carrier holds: from this rank, and from any.
  Time own_first_ = never;
  Time first_ = never;
  Time end_;
  /// The earliest time that an input from outside can still have.
  Time open_from_;
  std::vector<Delivery> deliveries_;
};

}  // namespace simweft::bus
