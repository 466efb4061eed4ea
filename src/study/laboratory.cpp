#include "laboratory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "parallel.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft::study {
namespace {

constexpr std::size_t most_loaded = 32;
/// A slip in a factor shows at every point, so checking stops after this many have had problems.
constexpr std::size_t most_faulty_points = 20;

std::map<std::string, DesignPoint::Measure> measures_of(const Scenario& scenario, const Run& run) {
  std::map<std::string, DesignPoint::Measure> measures;
  const Setting* table = scenario.settings().find("measures");
  if (table == nullptr) return measures;
  std::set<std::string> ungrouped;
  for (Measured& value : run.measures().values({})) ungrouped.insert(std::move(value.name));
  for (const Setting& entry : table->children) {
    measures[entry.key] = {run.measures().unit(entry.key), !ungrouped.contains(entry.key)};
  }
  return measures;
}

/// Runs go side by side on the RTI, and beside those of other studies.
std::optional<RtiOptions> apart(std::optional<RtiOptions> rti) {
  if (!rti) return rti;
  std::random_device device;
  rti->suffix = fmt::format("-{:08x}{:08x}", device(), device());
  return rti;
}

}  // namespace

const DesignPoint::Measure* DesignPoint::find(const std::string& name) const {
  const auto found = measures.find(name.substr(0, name.find('[')));
  if (found == measures.end()) return nullptr;
  if (found->first != name && !found->second.grouped) {
    throw Error(fmt::format("the measure `{}` has no groups", found->first));
  }
  return &found->second;
}

Scenario Laboratory::read(const Scenario::ReadRest& read_rest) const {
  Monitor monitor(options_.log, options_.stop);
  return {file_, overrides_, monitor, read_rest};
}

Scenario Laboratory::load(const Levels& levels, Monitor& monitor) const {
  Levels all;
  for (const Override& change : overrides_) {
    if (!change.name.starts_with("study.factors") && !change.name.starts_with("study.points"))
      all.push_back(change);
  }
  all.insert(all.end(), levels.begin(), levels.end());
  return {point_file_, all, monitor};
}

// The scenario's own files count by what they resolve to, so that a comment or more replications change
// nothing.
std::uint64_t Laboratory::fingerprint(const Scenario& scenario) const {
  std::string bytes;
  for (const auto& [key, value] : scenario.provenance().scenario.fields()) {
    if (key != "study" && key != "solve" && key != "record") encode(bytes, Value::list({key, value}));
  }
  for (const InputHash& input : scenario.provenance().inputs) {
    if (std::ranges::count(file_.sources(), input.path) == 0) bytes += input.hash;
  }
  return hash_bytes(bytes);
}

void Laboratory::remember(std::uint64_t fingerprint, const Scenario& scenario) {
  const std::lock_guard lock(mutex_);
  if (loaded_.size() == most_loaded) loaded_.pop_back();
  loaded_.emplace_front(fingerprint, scenario);
}

DesignPoint Laboratory::prepare_one(const Levels& levels, const std::vector<RecordPlan::Pattern>& series) {
  Monitor monitor(options_.log, options_.stop);
  monitor.poll();
  const Scenario scenario = load(levels, monitor);
  const Run run(scenario, monitor,
                {.record = RecordPlan{series},
                 .rti = apart(options_.rti),
                 .checks_outside = starting_ == Starting::may_fail});
  DesignPoint point{{levels, series, fingerprint(scenario)}, run.info()};
  point.info.factors = factors_of(levels);
  remember(point.recipe.fingerprint, scenario);
  try {
    run.check();
  } catch (const InputError& error) {
    if (starting_ == Starting::must_succeed) throw;
    point.start_failure = error.what();
    return point;
  }
  point.measures = measures_of(scenario, run);
  return point;
}

std::vector<DesignPoint> Laboratory::prepare(std::span<const Levels> points,
                                             const std::vector<RecordPlan::Pattern>& series) {
  std::vector<DesignPoint> prepared(points.size());
  std::vector<std::vector<Problem>> faults(points.size());
  std::atomic<std::size_t> faulty = 0;
  in_parallel(points.size(), options_.threads, [&](std::size_t i) {
    if (faulty >= most_faulty_points) return;
    try {
      prepared[i] = prepare_one(points[i], series);
      prepared[i].info.point = static_cast<std::int64_t>(i);
    } catch (const InputError& error) {
      faults[i] = error.problems();
      ++faulty;
    }
  });
  Problems problems;
  std::set<std::pair<Location, std::string>> listed;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (const auto& [at, message, hint] : faults[i]) {
      if (!listed.emplace(at, message).second) continue;
      problems.add(
          at,
          points[i].empty() ? message : fmt::format("{} (with {})", message, label(factors_of(points[i]))),
          hint);
    }
  }
  problems.throw_if_any();
  return prepared;
}

Scenario Laboratory::scenario_for(const Recipe& recipe, Monitor& monitor) {
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, scenario] : loaded_) {
      if (known == recipe.fingerprint) return scenario;
    }
  }
  Scenario scenario = load(recipe.levels, monitor);
  if (fingerprint(scenario) != recipe.fingerprint) {
    throw Error(fmt::format("{}: its input files are not those that were checked at the start", file_.path()),
                "leave them as they are until the end, and give every host the same ones");
  }
  remember(recipe.fingerprint, scenario);
  return scenario;
}

Run::Kept Laboratory::replicate(const Recipe& recipe, std::uint64_t replication) {
  Monitor monitor(options_.log, options_.stop);
  monitor.poll();
  const Scenario scenario = scenario_for(recipe, monitor);
  const RunOptions options{
      .replication = replication, .record = RecordPlan{recipe.series}, .rti = apart(options_.rti)};
  Run::Kept kept;
  try {
    kept = Run(scenario, monitor, options).execute();
  } catch (...) {
    kept.result.outcome = {.status = Status::failed, .failure = current_run_error({}, {})};
  }
  // The signal that stops the study may also have killed a simulator.
  const Status status = kept.result.outcome.status;
  if (status == Status::interrupted || (status == Status::failed && monitor.interrupted()))
    throw Interrupted();
  return kept;
}

}  // namespace simweft::study
