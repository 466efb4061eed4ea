#pragma once

#include <optional>

#include "lockstep.hpp"
#include "rounds.hpp"

namespace simweft::bus {

/// The time controller of one process: it uses lockstep or rounds, whichever is quicker at the moment.
class LocalController final : public Controller {
 public:
  LocalController(System& system, const BusOptions& options);

  void run() override;

 private:
  void grant();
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

}  // namespace simweft::bus
