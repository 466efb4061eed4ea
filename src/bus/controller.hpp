#pragma once

#include <optional>

#include "lockstep.hpp"
#include "rounds.hpp"

namespace simweft {

/// The time controller: moves a system on in lockstep or in rounds, whichever is quicker at the moment.
class Controller {
 public:
  Controller(System& system, const BusOptions& options);

  /// Runs until the system's end. Throws Interrupted.
  void run();

 private:
  bool steps(std::uint64_t count);
  bool save_up();
  bool spend();
  Rounds& rounds();

  System& system_;
  unsigned threads_;
  BusOptions::Grants grants_;
  Lockstep lockstep_;
  std::optional<Rounds> rounds_;
  /// The wall time that rounds may still lose against lockstep.
  Stopwatch::Clock::duration credit_{};
};

}  // namespace simweft
