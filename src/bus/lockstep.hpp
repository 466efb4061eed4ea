#pragma once

#include <vector>

#include "agenda.hpp"
#include "system.hpp"

namespace simweft::bus {

/// Grants one tag at a time, on the calling thread. A step costs only as much as the stations in it.
class Lockstep {
 public:
  explicit Lockstep(System& system);

  /// Never runs that station. What is sent to it stays in its inbox.
  void leave_out(StationId id) { is_active_[id] = 1; }

  /// Reads every station's next tag afresh, after something else has moved them.
  void reschedule();
  /// The least tag at which a station is due.
  Tag next() const { return agenda_.first(); }
  /// Makes the step at that tag. Its entries are added to those that the caller has not taken away.
  void step();
  /// Makes only the first half of that step. The next call must be to reschedule().
  void give_outputs();
  std::vector<Entry>& entries() { return outbox_.entries; }

 private:
  void join(StationId id);
  void deliver(Tag tag);
  void make_transitions(Tag tag);

  System& system_;
  Agenda agenda_;
  /// The stations in the present step, which are off the agenda.
  std::vector<StationId> active_;
  std::vector<std::uint8_t> is_active_;
  Outbox outbox_;
};

}  // namespace simweft::bus
