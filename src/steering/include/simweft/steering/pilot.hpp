#pragma once

#include <memory>

#include "simweft/results/measures.hpp"
#include "simweft/results/recorder.hpp"
#include "simweft/steering/checkpoint.hpp"
#include "simweft/steering/steering.hpp"

namespace simweft {

/// Takes a run from its start to its end in legs. Between two legs no step is under way, so that is where it
/// serves hosts, waits for the wall clock and writes checkpoints.
class Pilot {
 public:
  /// These must outlive the pilot.
  struct Parts {
    CouplingScheme& scheme;
    Measures& measures;
    Recorder& recorder;
    Monitor& monitor;
  };

  /// Throws an InputError if a checkpoint cannot be taken up, or if one is asked for and a simulator cannot
  /// save its state.
  Pilot(const Parts& parts, BusOptions options, Steering steering, Checkpoint::Origin origin);
  ~Pilot();

  Bus& bus();
  /// Says where the recorder streams to, so that checkpoints can lead there.
  void stored_as(const std::string& results, std::int64_t run);
  /// Runs to the end, and finishes the bus.
  Outcome run();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft
