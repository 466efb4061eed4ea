#include "study_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simweft/core/json.hpp"
#include "simweft/study/range.hpp"

namespace simweft::study {
namespace {

std::uint64_t seed_of(const Setting& scenario) {
  const Setting* run = scenario.find("run");
  Problems reported_elsewhere;
  return run != nullptr ? Section(*run, reported_elsewhere).integer("seed", 0).value_or(0) : 0;
}

std::vector<Levels> read_design(Section& section, const Setting& scenario) {
  std::vector<Levels> points{{}};
  if (const Setting* listed = section.get("points")) points = read_listed(*listed, section.problems());
  std::optional<Hypercube> hypercube;
  if (section.get("latin_hypercube") != nullptr) {
    hypercube = {read_count(section, "latin_hypercube", 2, most_points).value_or(2),
                 Random(seed_of(scenario), 0).derive("study.latin_hypercube"), section.at("latin_hypercube")};
  }
  const Setting* factors = section.get("factors");
  return cross_factors(std::move(points),
                       factors != nullptr ? *factors : Setting{.form = Setting::Form::table}, hypercube,
                       section.problems());
}

/// Pairs each point with the one that has the baseline's values, and its own for the other factors.
void pair_with_baseline(const Setting& table, std::span<const Override> overrides, StudyPlan& plan,
                        Problems& problems) {
  std::vector<Levels> wanted{read_levels(table, problems)};
  pin(wanted, overrides);
  const Levels& baseline = wanted.front();
  // Listed points may name their factors in any order.
  const auto split = [&](const Levels& point) {
    std::size_t agreeing = 0;
    std::set<std::string> rest;
    for (const Override& level : point) {
      const auto set = std::ranges::find_if(
          baseline, [&](const Override& one) { return same_name(one.name, level.name); });
      if (set == baseline.end()) rest.insert(to_json(factors_of({level})));
      if (set != baseline.end() && set->value.value() == level.value.value()) ++agreeing;
    }
    return std::pair(agreeing == baseline.size(), rest);
  };
  std::map<std::set<std::string>, std::size_t> bases;
  for (std::size_t i = 0; i < plan.points.size(); ++i) {
    if (const auto [is_base, rest] = split(plan.points[i]); is_base) bases.emplace(rest, i);
  }
  if (bases.empty()) {
    return problems.add(table.at, fmt::format("no design point has {}", label(factors_of(baseline))),
                        "write the values as the design does");
  }
  for (std::size_t i = 0; i < plan.points.size(); ++i) {
    const auto base = bases.size() == 1 ? bases.begin() : bases.find(split(plan.points[i]).second);
    if (base != bases.end() && base->second != i) plan.pairs.emplace_back(i, base->second);
  }
}

void read_precision(Section& section, const Setting& scenario, StudyPlan& plan) {
  const auto read = [&](const Setting& entry) {
    check_measure_name(entry.key, scenario);
    const Amount amount = amount_of(entry);
    if (amount.number <= 0) throw Error("an interval's half-width must be above zero");
    plan.precision[entry.key].at = entry.at;
    return amount;
  };
  for (const Setting& entry : section.entries("precision")) {
    section.problems().attempt(entry.at, [&] {
      const Amount share = read(entry);
      const bool is_share = share.unit.empty() || share.unit == "%";
      if (!is_share || in_unit(share, {}) >= 1) {
        throw Error(R"(`precision` is a share of the mean, such as 0.05 or "5%")",
                    "for an amount, use `half_width`");
      }
      plan.precision[entry.key].relative = in_unit(share, {});
    });
  }
  for (const Setting& entry : section.entries("half_width")) {
    section.problems().attempt(entry.at, [&] { plan.precision[entry.key].absolute = read(entry); });
  }
}

void read_replications(Section& section, StudyPlan& plan) {
  Problems& problems = section.problems();
  plan.replications = read_count(section, "replications", 1, most_runs).value_or(plan.replications);
  const auto most = read_count(section, "max_replications", 2, most_runs);
  const bool adapts = !plan.precision.empty();
  if (most && !adapts && section.get("precision") == nullptr && section.get("half_width") == nullptr) {
    problems.add(section.at("max_replications"), "`max_replications` needs `precision` or `half_width`");
  } else if (most && most < plan.replications) {
    problems.add(section.at("max_replications"), "`max_replications` is below `replications`");
  }
  plan.max_replications =
      adapts ? most.value_or(std::max(plan.max_replications, plan.replications)) : plan.replications;
  if (plan.points.size() * (most ? *most : plan.replications) > most_runs) {
    problems.add(section.at(most ? "max_replications" : "replications"),
                 fmt::format("with {} design points, the study would have over {} runs", plan.points.size(),
                             most_runs));
  }
  plan.max_replications = std::min(plan.max_replications, most_runs / plan.points.size());
}

}  // namespace

double Precision::allowed(double mean, const std::string& unit) const {
  // A width is a difference, so the offset between two scales of temperature drops out.
  return std::max(relative * std::abs(mean), in_unit(absolute, unit) - in_unit({0, absolute.unit}, unit));
}

StudyPlan read_study(const Setting& scenario, std::span<const Override> overrides, Problems& problems) {
  Section section(*scenario.find("study"), problems);
  const std::size_t before = problems.size();
  StudyPlan plan{.points = read_design(section, scenario)};
  pin(plan.points, overrides);
  if (const Setting* baseline = section.get("baseline")) {
    if (problems.size() == before) pair_with_baseline(*baseline, overrides, plan, problems);
  } else if (section.get("latin_hypercube") == nullptr) {
    for (std::size_t i = 1; i < plan.points.size(); ++i) plan.pairs.emplace_back(i, 0);
  }
  read_precision(section, scenario, plan);
  read_replications(section, plan);
  plan.series = read_record_plan(section, "series").patterns.value_or(plan.series);
  section.finish();
  return plan;
}

std::vector<DesignPoint> prepare_study(const StudyPlan& plan, Laboratory& laboratory) {
  std::vector<DesignPoint> points = laboratory.prepare(plan.points, plan.series);
  Problems problems;
  for (const auto& entry : plan.precision) {
    problems.attempt(entry.second.at, [&] {
      for (const DesignPoint& point : points) {
        if (const auto* measure = point.find(entry.first)) entry.second.allowed(0, measure->unit);
      }
    });
  }
  problems.throw_if_any();
  return points;
}

}  // namespace simweft::study
