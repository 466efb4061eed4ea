#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "simweft/scenario/run.hpp"

namespace simweft {
class Ranks;
}

namespace simweft::study {

/// How far a study or a search has come. Any thread may read it.
struct Progress {
  /// The runs that are known to be needed, without those that the results file holds already.
  std::atomic<std::uint64_t> planned = 0;
  /// Those of them that have ended, and those that ended by failing.
  std::atomic<std::uint64_t> ended = 0;
  std::atomic<std::uint64_t> failed = 0;
  /// Whether more may be planned once these have ended.
  std::atomic<bool> open_ended = false;
};

/// How a study or a search is carried out. None of this changes its numbers.
struct Options {
  /// The results file to add to and to resume from; none if empty.
  std::string results;
  /// Whether to make every run anew, also those that the file holds.
  bool fresh = false;
  /// The runs that are at work at the same time; 0 for one on each core.
  unsigned threads = 0;
  /// Shares the runs between these ranks instead, one at a time on each. All but rank 0 call assist().
  Ranks* ranks = nullptr;
  /// Makes each run a federation of its own on this RTI.
  std::optional<RtiOptions> rti;

  /// Gets what simulators print, on any thread.
  Monitor::Log log;
  /// Gets a sentence when runs are taken from the file, or an input has changed meanwhile.
  std::function<void(const std::string&)> notify;
  /// Once it is true, the runs that have ended are stored and Interrupted is thrown.
  const std::atomic<bool>* stop = nullptr;
  Progress* progress = nullptr;
};

/// A replication that failed.
struct Failure {
  /// A record of the values that were set for it.
  Value factors;
  std::uint64_t replication = 0;
  /// With the simulator and the time.
  std::string cause;
};

/// "capacity = 2e6 m3, design = open", for a record of factors.
std::string label(const Value& factors);

/// Throws an InputError with every problem in the scenario, in its `[study]` and `[solve]` tables, and at the
/// design points that these name. It starts the simulators, and runs nothing.
void check(const ScenarioFile& file, std::span<const Override> overrides, const Options& options);

/// Makes the runs that rank 0 of `options.ranks` hands out, until its study or search is over.
void assist(const ScenarioFile& file, std::span<const Override> overrides, const Options& options);

}  // namespace simweft::study
