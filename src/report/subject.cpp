#include "subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "simweft/results/statistics.hpp"

namespace simweft::report {
namespace {

constexpr std::size_t most_failures = 50;
/// Of each grouped measure, at most this many groups in all design points together.
constexpr std::size_t most_groups = 5000;

const StoredRun& representative(const Subject& subject) {
  for (const Point& point : subject.points) {
    for (const StoredRun& run : point.runs) {
      if (!run.info.provenance->coupling.is_none()) return run;
    }
  }
  return subject.points.front().runs.front();
}

/// A file that is only called "scenario" goes by its folder's name.
std::string scenario_name(const std::filesystem::path& path) {
  const std::string folder = path.parent_path().filename().string();
  return path.stem() == "scenario" && !folder.empty() && !folder.starts_with('.') ? folder
                                                                                  : path.stem().string();
}

/// Numbers that JavaScript would round go as text.
Value describe_run(const StoredRun& run) {
  const Provenance& made = *run.info.provenance;
  std::vector<Value> inputs;
  inputs.reserve(made.inputs.size());
  for (const InputHash& input : made.inputs) inputs.push_back(Value::list({input.path, input.hash}));
  return Value::record({{"run", run.run},
                        {"name", scenario_name(made.path)},
                        {"path", made.path},
                        {"status", std::string(status_word(run))},
                        {"time", run.time},
                        {"until", made.until},
                        {"start", made.start ? Value(Duration(made.start->time_since_epoch())) : Value()},
                        {"seed", std::to_string(run.info.seed)},
                        {"replication", std::to_string(run.info.replication)},
                        {"digest", run.digest},
                        {"undelivered", run.undelivered},
                        {"version", run.version},
                        {"created", run.created},
                        {"scenario", made.scenario},
                        {"inputs", Value::list(std::move(inputs))},
                        {"coupling", made.coupling}});
}

Value describe_points(const Subject& subject) {
  std::vector<Value> points;
  for (const Point& point : subject.points) {
    const auto finished = std::ranges::count(point.runs, std::optional(Status::finished), &StoredRun::status);
    points.push_back(
        Value::record({{"factors", point.factors}, {"runs", point.runs.size()}, {"finished", finished}}));
  }
  return Value::list(std::move(points));
}

Value describe_failures(const Subject& subject) {
  std::vector<Value> failures;
  for (std::size_t i = 0; i < subject.points.size(); ++i) {
    for (const StoredRun& run : subject.points[i].runs) {
      if (run.status == Status::finished || failures.size() == most_failures) continue;
      failures.push_back(Value::record({{"run", run.run},
                                        {"point", i},
                                        {"replication", std::to_string(run.info.replication)},
                                        {"status", std::string(status_word(run))},
                                        {"cause", run.failure}}));
    }
  }
  return Value::list(std::move(failures));
}

/// A measure's groups, or its one value, each at every design point.
struct MeasureSamples {
  std::string unit;
  std::vector<std::string> groups;
  std::map<std::string, std::vector<Moments>> moments;
  bool cut = false;

  void add(const Measured& measure, const std::string& group, std::size_t point, std::size_t points) {
    unit = measure.unit;
    auto found = moments.find(group);
    if (found == moments.end()) {
      cut = groups.size() * points >= most_groups;
      if (cut) return;
      groups.push_back(group);
      found = moments.emplace(group, points).first;
    }
    if (measure.value) found->second[point].add(*measure.value);
  }

  Value describe(const std::string& name) const {
    std::vector<Value> described;
    for (const std::string& group : groups) {
      std::vector<Value> estimates;
      for (const Moments& sample : moments.at(group)) {
        estimates.push_back(Value::record({{"mean", or_none(sample.mean())},
                                           {"half", or_none(sample.half_width())},
                                           {"n", sample.count()}}));
      }
      described.push_back(Value::record({{"name", group}, {"points", Value::list(std::move(estimates))}}));
    }
    return Value::record(
        {{"name", name}, {"unit", unit}, {"cut", cut}, {"groups", Value::list(std::move(described))}});
  }
};

Value describe_measures(const Subject& subject) {
  std::map<std::string, MeasureSamples> measures;
  for (std::size_t i = 0; i < subject.points.size(); ++i) {
    for (const StoredRun& run : subject.points[i].runs) {
      if (!subject.counts(run)) continue;
      for (const Measured& measure : run.measures) {
        const std::size_t bracket = std::min(measure.name.find('['), measure.name.size());
        measures[measure.name.substr(0, bracket)].add(measure, measure.name.substr(bracket), i,
                                                      subject.points.size());
      }
    }
  }
  std::vector<Value> described;
  described.reserve(measures.size());
  for (const auto& [name, samples] : measures) described.push_back(samples.describe(name));
  return Value::list(std::move(described));
}

Value describe_wall_time(const Subject& subject) {
  double total = 0;
  std::map<std::string, double> shares;
  for (const Point& point : subject.points) {
    for (const StoredRun& run : point.runs) {
      total += run.wall_seconds;
      for (const WallTime& share : run.wall_times) shares[share.simulator] += share.seconds;
    }
  }
  std::vector<Value> simulators;
  simulators.reserve(shares.size());
  for (const auto& [name, seconds] : shares)
    simulators.push_back(Value::record({{"name", name}, {"seconds", seconds}}));
  return Value::record({{"total", total}, {"simulators", Value::list(std::move(simulators))}});
}

}  // namespace

Time Subject::end() const {
  Time latest;
  for (const Point& point : points) {
    // A run that is at work, or was killed, has stored no time.
    for (const StoredRun& run : point.runs)
      latest = std::max(latest, run.digest.empty() ? run.info.provenance->until : run.time);
  }
  return latest;
}

Subject load_subject(const ResultsReader& results, const ReportOptions& options) {
  std::int64_t number = options.analysis.value_or(0);
  if (number == 0) {
    StoredRun run = results.run(options.run ? *options.run : results.latest_run());
    if (options.run || run.info.analysis == 0) return {.points = {{run.info.factors, {run}}}};
    number = run.info.analysis;
  }
  Subject subject{results.analysis(number)};
  std::map<std::int64_t, Point> points;
  for (StoredRun& run : results.runs(number)) {
    Point& point = points[run.info.point];
    point.factors = run.info.factors;
    point.runs.push_back(std::move(run));
  }
  if (points.empty())
    throw InputError(Problem{{results.path()}, fmt::format("analysis {} has no runs yet", number)});
  for (auto& [position, point] : points) {
    std::ranges::sort(point.runs, {}, [](const StoredRun& run) { return run.info.replication; });
    subject.points.push_back(std::move(point));
  }
  return subject;
}

std::vector<Field> describe(const Subject& subject) {
  const std::optional<Analysis>& analysis = subject.analysis;
  return {{"kind", !analysis                                 ? "run"
                   : analysis->kind == Analysis::Kind::study ? "study"
                                                             : "search"},
          {"answer", analysis ? analysis->answer : Value()},
          {"run", describe_run(representative(subject))},
          {"end", subject.end()},
          {"points", describe_points(subject)},
          {"failures", describe_failures(subject)},
          {"measures", describe_measures(subject)},
          {"wall", describe_wall_time(subject)}};
}

}  // namespace simweft::report
