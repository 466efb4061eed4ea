#pragma once

#include <vector>

#include "agenda.hpp"
#include "system.hpp"

namespace simweft {

/// Grants one tag at a time, on the calling thread. A step costs only as much as the stations in it.
class Lockstep {
 public:
  explicit Lockstep(System& system);

  /// Reads every station's next tag afresh, after something else has moved them.
  void reschedule();
  /// The least tag at which a station is due.
  Tag next() const { return agenda_.first(); }
  /// Makes the step at that tag. Its entries are added to those that the caller has not taken away.
  void step();
  std::vector<Entry>& entries() { return outbox_.entries; }

 private:
  void join(StationId id);
  void deliver(Tag tag);

  System& system_;
  Agenda agenda_;
  /// The stations in the present step, which are off the agenda.
  std::vector<StationId> active_;
  std::vector<std::uint8_t> is_active_;
  Outbox outbox_;
};

}  // namespace simweft
