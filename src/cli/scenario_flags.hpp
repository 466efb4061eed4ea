#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft::cli {

/// SCENARIO, --set, --seed and --until, and then `more`.
std::vector<Flag> scenario_flags(const std::vector<Flag>& more = {});
/// The same with -o, --threads, --mpi and --json, for the commands that make runs.
std::vector<Flag> running_flags(const std::string& threads_help, const std::vector<Flag>& more = {});

/// --set, --seed and --until.
std::vector<Override> overrides_of(const Arguments& arguments);
/// Reads the scenario file, and prints its warnings.
ScenarioFile open_scenario(const Arguments& arguments);
/// The `earlier` overrides come before those of the arguments.
Scenario load_scenario(const Arguments& arguments, Monitor& monitor, std::vector<Override> earlier = {});

/// -o, or else the scenario's name with .db in the current folder.
std::string results_path(const Arguments& arguments);
std::optional<unsigned> threads_of(const Arguments& arguments);

/// What --rti and --only ask for.
std::optional<RtiOptions> rti_of(const Arguments& arguments);

}  // namespace simweft::cli
