#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/adapter/interface.hpp"
#include "simweft/bus/blueprint.hpp"
#include "simweft/bus/journal.hpp"
#include "simweft/devs/registry.hpp"
#include "simweft/hla/federate.hpp"
#include "simweft/results/debug.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft {

struct SimulatorPlan {
  std::string name;
  Location at;
  /// Null if its keys have problems.
  std::unique_ptr<const Blueprint> blueprint;
  Duration step;
  /// Where it is to run under MPI.
  std::optional<std::uint64_t> rank;
  formal::Interface interface;
  /// The name of its HLA federate: its group's, or its own.
  std::string federate;
};

struct LinkPlan {
  /// A port as "simulator.port", and where that is written.
  struct End {
    std::string path;
    Location at;
  };
  End from;
  End to;
  /// Nothing if they have problems, so that only the ends are checked.
  std::optional<LinkOptions> options;
};

/// Everything that a scenario's runs share.
struct SystemPlan {
  Setting settings;
  /// Holds the plug-ins, so it comes before the blueprints and goes after them.
  Registry registry;
  formal::Classes classes;
  std::vector<SimulatorPlan> simulators;
  std::vector<LinkPlan> links;
  hla::Federation federation;
  RecordPlan record;
  MeasurePlan measures;
  std::uint64_t seed = 0;
  std::uint64_t max_microsteps = 0;
  Provenance provenance;
  /// ScenarioFile::fingerprint().
  std::uint64_t fingerprint = 0;
};

/// What the kinds of simulator are read with.
struct Reading {
  InputFiles& files;
  const Registry& registry;
  const formal::Classes& classes;
};

/// Reads one entry of `[simulators]`, of whatever kind.
SimulatorPlan read_simulator(const Setting& table, const Reading& reading, Problems& problems);

/// Reads the hierarchy, if there is one, into a simulator of the plan, and checks the interfaces against each
/// other.
void read_formal_data(Section& root, const formal::Classes& classes, SystemPlan& plan, InputFiles& files);
/// Makes the links that publishing and subscribing stand for. All the plan's simulators must be in the
/// scheme.
void link_formal_data(const SystemPlan& plan, CouplingScheme& scheme);

/// Reads one item of `[[links]]`. `simulators` are in the order of their names.
std::optional<LinkPlan> read_link(const Setting& table, const std::vector<SimulatorPlan>& simulators,
                                  Problems& problems);

/// The simulator that "simulator.port" names, or null.
const SimulatorPlan* owner_of(std::string_view path, const std::vector<SimulatorPlan>& simulators);

/// Reads `[federation]`, and gives each of the plan's simulators its federate.
void read_federation(const Setting& table, SystemPlan& plan, Problems& problems);

/// A hash of the resolved scenario and of its input files.
std::string input_fingerprint(const SystemPlan& plan);

/// The rank of each of the plan's simulators. Every rank calls this, and it throws an InputError unless all
/// have the same plan.
std::vector<unsigned> place_simulators(const SystemPlan& plan, Ranks& ranks, Problems& problems);

/// The simulators of one run, linked, with its observers.
struct RunParts {
  /// Makes what it can, and adds the problems that it meets. `homes`, if given, holds the rank of each
  /// simulator.
  RunParts(const SystemPlan& plan, const RunOptions& options, Monitor& monitor, Problems& problems,
           std::vector<unsigned> homes = {});

  CouplingScheme scheme;
  /// Nothing after an interruption.
  std::optional<Measures> measures;
  std::optional<Recorder> recorder;
  std::optional<DebugTrace> debug;
  /// Set if the run is over before its first step.
  std::optional<Outcome> stopped;
  /// The simulators that failed to start, as `check` reports them.
  std::vector<Problem> failures;
  /// The simulators of this rank that stand for the outside world, and the journals that they keep, by name.
  std::map<std::string, LiveSimulator*> live;
  std::map<std::string, std::string> journals;
};

}  // namespace simweft
