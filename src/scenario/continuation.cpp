#include "simweft/scenario/continuation.hpp"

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
  return stored_overrides(stored.info.provenance->overrides, results);
}

}  // namespace simweft
