#include "simweft/study/study.hpp"

#include <algorithm>
#include <cmath>

#include "sample.hpp"
#include "study_plan.hpp"

namespace simweft::study {
namespace {

/// By what factor a point's replications should grow for its intervals to be narrow enough; at most 1 if they
/// are. Too few values for an interval count as far too few.
double shortfall(const StudyPlan& plan, const DesignPoint& point, const std::vector<Estimate>& estimates) {
  constexpr double far = 2;
  double worst = 0;
  for (const auto& [name, precision] : plan.precision) {
    // A variant may lack the measure.
    bool seen = !point.measures.contains(name.substr(0, name.find('[')));
    for (const Estimate& estimate : estimates) {
      if (estimate.name != name && !estimate.name.starts_with(name + "[")) continue;
      seen = true;
      const std::optional<double> half = estimate.values.half_width();
      if (half == 0) continue;
      worst = std::max(
          worst, half ? std::pow(*half / precision.allowed(*estimate.values.mean(), estimate.unit), 2) : far);
    }
    if (!seen) worst = std::max(worst, far);
  }
  return worst;
}

/// The replications that a point should have after the next round. A first estimate of the spread is rough,
/// so a round at most doubles them. A point with a failure gets no more, since its mean is in doubt anyway.
std::uint64_t wanted_replications(const StudyPlan& plan, const DesignPoint& point, const Sample& sample) {
  if (sample.size() == 0) return plan.replications;
  if (sample.size() >= plan.max_replications || !sample.failures().empty()) return sample.size();
  const double growth = shortfall(plan, point, sample.estimates());
  if (growth <= 1) return sample.size();
  const double wanted = std::ceil(static_cast<double>(sample.size()) * std::clamp(growth, 1.1, 2.0));
  return std::min(static_cast<std::uint64_t>(wanted), plan.max_replications);
}

/// Works in rounds, each planned from all the runs before it, so that timing decides nothing.
std::vector<Sample> replicate_points(const StudyPlan& plan, std::span<const DesignPoint> points,
                                     Journal& journal) {
  std::vector<Sample> samples(points.size());
  while (true) {
    std::vector<Job> jobs;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::uint64_t wanted = wanted_replications(plan, points[i], samples[i]);
      for (std::uint64_t number = samples[i].size(); number < wanted; ++number)
        jobs.push_back({&points[i], number});
    }
    if (jobs.empty()) return samples;
    journal.obtain(jobs, [&](std::size_t i, const Replication& replication) {
      samples[jobs[i].point->info.point].add(jobs[i].replication, replication);
    });
  }
}

Summary summarise(const StudyPlan& plan, std::span<const DesignPoint> points,
                  std::span<const Sample> samples) {
  Summary summary;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Value& factors = points[i].info.factors;
    std::vector<Estimate> measures = samples[i].estimates();
    const bool precise = shortfall(plan, points[i], measures) <= 1;
    summary.points.push_back(
        {factors, samples[i].size(), samples[i].failures().size(), precise, std::move(measures)});
    for (const auto& [number, cause] : samples[i].failures())
      summary.failures.push_back({factors, number, cause});
  }
  for (const auto& [point, baseline] : plan.pairs) {
    Summary::Difference& difference =
        summary.differences.emplace_back(samples[point].minus(samples[baseline]));
    difference.point = point;
    difference.baseline = baseline;
  }
  return summary;
}

Value describe_estimates(const std::vector<Estimate>& estimates) {
  std::vector<Field> measures;
  for (const Estimate& estimate : estimates) {
    std::vector<Field> fields = describe_mean(estimate.values);
    fields.insert(fields.end(), {{"nulls", estimate.nulls}, {"unit", estimate.unit}});
    measures.push_back({estimate.name, Value::record(std::move(fields))});
  }
  return Value::record(std::move(measures));
}

Value list_of(const auto& items, const auto& fields_of) {
  std::vector<Value> records;
  records.reserve(items.size());
  for (const auto& item : items) records.push_back(Value::record(fields_of(item)));
  return Value::list(std::move(records));
}

}  // namespace

Summary run_study(const ScenarioFile& file, std::span<const Override> overrides, const Options& options) {
  Laboratory laboratory(file, overrides, options);
  StudyPlan plan;
  const Scenario scenario = laboratory.read([&](const Setting& settings, Problems& problems) {
    if (settings.find("study") == nullptr) {
      return problems.add({file.path()}, "the scenario has no [study] table",
                          "add one with `replications` and `factors`, or give --replications");
    }
    plan = read_study(settings, overrides, problems);
  });
  const std::vector<DesignPoint> points = prepare_study(plan, laboratory);
  if (options.progress != nullptr) options.progress->open_ended = !plan.precision.empty();
  Journal journal(laboratory, Analysis::Kind::study, scenario.settings().find("study")->value(), points);
  Summary summary = summarise(plan, points, replicate_points(plan, points, journal));
  summary.analysis = journal.analysis();
  journal.conclude(describe(summary));
  return summary;
}

Value describe(const Summary& summary) {
  const auto point_fields = [](const Summary::Point& point) -> std::vector<Field> {
    return {{"factors", point.factors},
            {"measures", describe_estimates(point.measures)},
            {"replications", point.replications},
            {"failed", point.failed},
            {"precise", point.precise}};
  };
  const auto difference_fields = [](const Summary::Difference& difference) -> std::vector<Field> {
    return {{"point", difference.point},
            {"baseline", difference.baseline},
            {"measures", describe_estimates(difference.measures)},
            {"failed", difference.failed}};
  };
  const auto failure_fields = [](const Failure& failure) -> std::vector<Field> {
    return {{"factors", failure.factors}, {"replication", failure.replication}, {"error", failure.cause}};
  };
  return Value::record({{"status", summary.failures.empty() ? "finished" : "failed"},
                        {"points", list_of(summary.points, point_fields)},
                        {"differences", list_of(summary.differences, difference_fields)},
                        {"failures", list_of(summary.failures, failure_fields)}});
}

}  // namespace simweft::study
