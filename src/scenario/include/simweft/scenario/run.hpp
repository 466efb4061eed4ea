#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "simweft/results/measures.hpp"
#include "simweft/scenario/scenario.hpp"
#include "simweft/steering/steering.hpp"

namespace simweft {

namespace hla {
class RtiLink;
}

/// How a run is spread over the federates of an HLA federation.
struct RtiOptions {
  std::string address;
  /// The simulators and groups that this process runs; all of them if empty.
  std::vector<std::string> only;
  /// Whether this process is to have the results. Where none or several say so, the first by name has them.
  bool wants_results = false;
  /// Is added to the federation's name, to keep apart the runs that share an RTI at one time.
  std::string suffix;
  /// Takes the place of connecting to `address`. It is called on several threads.
  std::function<std::unique_ptr<hla::RtiLink>()> connect;
};

struct RunOptions {
  /// With the scenario's seed, it decides every random stream.
  std::uint64_t replication = 0;
  unsigned threads = 1;
  /// What to record in place of `[record]`.
  std::optional<RecordPlan> record;
  /// Spreads the simulators over these ranks, each of which makes and executes the run. Only rank 0 gets the
  /// results.
  Ranks* ranks = nullptr;
  /// The times for which a run that is written to a results file keeps a debug trace.
  std::optional<TimeWindow> debug;
  /// Runs each simulator or group as a federate. It goes with none of `threads`, `ranks` and `debug`.
  std::optional<RtiOptions> rti;
  /// It goes with neither `ranks` nor `rti`.
  Steering steering;
  /// Whether to refuse a run whose federations cannot be reached or recorded, in place of failing it.
  bool checks_outside = false;
};

class Federated;
class Pilot;
struct RunParts;

/// One run of a scenario, with fresh simulators that are linked and ready for their first step.
class Run {
 public:
  /// Throws an InputError with every problem in links, measures and recording. A simulator that fails to
  /// start, or an interruption, becomes the run's outcome. The monitor must outlive the run.
  Run(const Scenario& scenario, Monitor& monitor, const RunOptions& options = {});
  ~Run();

  /// Throws an InputError if a simulator failed to start, and Interrupted after an interruption.
  void check() const;

  /// What a results file keeps of the run before it starts.
  RunInfo info() const;
  /// Its simulators and links. Needs check() to pass.
  const CouplingScheme& scheme() const;
  /// The run's measures, for their names and units. Needs check() to pass.
  const Measures& measures() const;

  /// The rank or federate that gets the results, if that is not this one.
  std::optional<std::string> keeper() const;

  struct Kept {
    RunResult result;
    Trace trace;
  };
  /// Runs to the end and keeps what is recorded in memory. A run is executed once.
  Kept execute();

  struct Stored {
    /// The run's number in the file.
    std::int64_t run = 0;
    RunResult result;
  };
  /// Runs to the end and writes to a results file as it goes. `factors` is a record or none.
  Stored execute(ResultsWriter& writer, const Value& factors = {});

 private:
  void assemble();
  BusOptions bus_options() const;
  RunResult run_bus();
  RunResult run_bus(Carrier* carrier);

  std::shared_ptr<const SystemPlan> plan_;
  Monitor& monitor_;
  RunOptions options_;
  std::unique_ptr<RunParts> parts_;
  std::unique_ptr<Federated> federated_;
  std::unique_ptr<Pilot> pilot_;
};

}  // namespace simweft
