#include "simweft/scenario/continuation.hpp"

#include <filesystem>

#include "simweft/core/setting_of.hpp"
#include "simweft/results/reader.hpp"
#include "simweft/steering/checkpoint.hpp"

namespace simweft {
namespace {

std::vector<Override> stored_overrides(const Value& stored, const std::string& file) {
  std::vector<Override> overrides;
  for (const Value& change : stored.items()) {
    overrides.push_back({change.at("name").text(), setting_of(change.at("value"), {file})});
  }
  return overrides;
}

/// Adds the overrides by which each federation that was live is replayed from its journal.
void replay_journals(const Value& scenario, const std::string& results, std::vector<Override>& overrides) {
  namespace fs = std::filesystem;
  const Value* simulators = scenario.find("simulators");
  if (simulators == nullptr) return;
  for (const auto& [name, keys] : simulators->fields()) {
    const Value* kind = keys.find("kind");
    if (kind == nullptr || *kind != Value("federation") || keys.find("replay") != nullptr) continue;
    // The simulator refuses `false`, unless a later override names the file.
    Value file = false;
    if (const Value* journal = keys.find("journal")) {
      const fs::path path = journal->text();
      const fs::path moved = fs::absolute(results).parent_path() / path.filename();
      std::error_code error;
      file = (!fs::exists(path, error) && fs::exists(moved, error) ? moved : path).string();
    }
    overrides.push_back({"simulators." + name + ".replay", setting_of(file, {results})});
  }
}

}  // namespace

std::vector<Override> resume_from(const std::string& path, RunOptions& options) {
  const auto checkpoint = std::make_shared<const Checkpoint>(read_checkpoint(path));
  options.steering.resume = checkpoint;
  options.steering.resume_path = path;
  options.replication = checkpoint->origin.replication;
  std::vector<Override> overrides = stored_overrides(checkpoint->origin.overrides, path);
  // A run that was told to end at its checkpoint goes on to the scenario's own end.
  std::erase_if(overrides, [&](const Override& change) {
    return change.name == "run.until" && checkpoint->time == checkpoint->origin.until;
  });
  return overrides;
}

std::vector<Override> replay_from(const std::string& results, std::optional<std::int64_t> run,
                                  RunOptions& options) {
  const ResultsReader reader(results);
  const StoredRun stored = reader.run(run ? *run : reader.latest_run());
  options.steering.replay = read_interventions(reader, stored.run);
  options.replication = stored.info.replication;
  std::vector<Override> overrides = stored_overrides(stored.info.provenance->overrides, results);
  replay_journals(stored.info.provenance->scenario, results, overrides);
  return overrides;
}

}  // namespace simweft
