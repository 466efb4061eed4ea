#pragma once

#include <atomic>
#include <exception>
#include <vector>

#include "simweft/bus/horizons.hpp"
#include "system.hpp"
#include "workers.hpp"

namespace simweft::bus {

/// Grants each station all tags up to its horizon, and runs those that can move at the same time. Messages
/// change hands between rounds, so that the stations need no locks.
class Rounds {
 public:
  Rounds(System& system, unsigned threads);

  /// Makes one round. Returns false, having made none, if the run is over.
  bool round();

  /// An estimate of how much sooner the latest round ended than lockstep would have. It is negative where the
  /// round did not pay.
  Stopwatch::Clock::duration gain() const { return gain_; }

 private:
  /// What one thread has done in a round.
  struct alignas(64) Shift {
    Outbox outbox;
    Stopwatch::Clock::duration busy{};
    std::int64_t steps = 0;
    std::exception_ptr thrown;
  };

  void plan(Tag floor);
  void grant(StationId id, Shift& shift);
  Stopwatch::Clock::duration gather();

  System& system_;
  Horizons horizons_;
  /// How much a station may produce on one grant, and have waiting in the ledger before it gets another.
  std::size_t quota_;
  /// How long a grant lasts at least, even if another thread is idle.
  Stopwatch::Clock::duration slice_{};
  Stopwatch::Clock::duration gain_{};
  std::vector<Tag> earliest_;
  std::span<const Tag> limits_;
  std::vector<StationId> granted_;
  std::vector<Shift> shifts_;
  Workers workers_;
};

}  // namespace simweft::bus
