#include "search_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/text.hpp"
#include "study_plan.hpp"

namespace simweft::study {
namespace {

constexpr std::size_t most_cases = 1000;

void parse_target(const std::string& text, const Setting& scenario, SearchPlan& plan) {
  // A group's name may hold any character.
  const std::size_t bracket = text.rfind(']');
  const std::size_t sign = text.find_first_of("<>", bracket == std::string::npos ? 0 : bracket);
  if (sign == std::string::npos) {
    throw Error(in_quotes(text) + " is not a measure, one of <=, <, >= and >, and a number",
                R"(write it like "shortage <= 10" or "wait < 5 min")");
  }
  if (text.find_first_of("<>", sign + 1) != std::string::npos) {
    throw Error(
        in_quotes(text) + " has several conditions, but a target is one",
        R"(make a measure of them, such as ok = { expression = "a < 5 && b > 2" }, and ask for "ok >= 0.9")");
  }
  Target& target = plan.asked.question.target;
  target.above = text[sign] == '>';
  target.strict = text[sign + 1] != '=';
  plan.asked.target = trimmed(text);
  plan.asked.measure = trimmed(text.substr(0, sign));
  check_measure_name(plan.asked.measure, scenario);
  plan.threshold = parse_amount(trimmed(text.substr(sign + (target.strict ? 1 : 2))));
}

void read_cases(const Setting& table, std::span<const Override> overrides, SearchPlan& plan,
                Problems& problems) {
  plan.cases = table.form == Setting::Form::table ? cross_factors({{}}, table, {}, problems)
                                                  : read_listed(table, problems);
  pin(plan.cases, overrides);
  if (plan.cases.size() > most_cases) {
    problems.add(table.at, fmt::format("a search may have at most {} cases", most_cases));
  }
  for (const Levels& levels : plan.cases) {
    for (const Override& level : levels) {
      if (!same_name(level.name, plan.asked.vary)) continue;
      problems.add(level.value.key_at,
                   fmt::format("a case cannot set `{}`, which the search varies", level.name));
    }
  }
}

/// A first time that is null lies beyond the run, so its end is the nearest that is known.
std::optional<Amount> natural_if_null(const std::string& measure, const DesignPoint& point) {
  const Value* entry =
      point.info.provenance->scenario.at("measures").find(measure.substr(0, measure.find('[')));
  if (entry == nullptr || entry->find("first_time") == nullptr) return std::nullopt;
  return Amount{point.info.provenance->until.seconds(), "s"};
}

/// Whether the scenario refuses a fraction between two whole ends.
bool needs_whole_numbers(const SearchPlan& plan, Laboratory& laboratory) {
  const Range& range = plan.asked.question.range;
  if (plan.table.find("whole") != nullptr || !range.unit.empty() || !has_whole_ends(range))
    return range.whole;
  try {
    laboratory.prepare(std::vector<Levels>{plan.levels(range.low + 0.5, 0)});
    return false;
  } catch (const InputError&) {
    return true;
  }
}

/// Throws an Error unless the measure is one number with one unit at all points.
std::string unit_of_target(const std::string& name, std::span<const DesignPoint> points) {
  std::optional<std::string> unit;
  for (const DesignPoint& point : points) {
    const DesignPoint::Measure* measure = point.find(name);
    if (measure == nullptr || measure->unit != unit.value_or(measure->unit)) {
      throw Error(
          fmt::format("`{}` is missing or has another unit with {}", name, label(point.info.factors)));
    }
    if (measure->grouped && !name.ends_with(']')) {
      throw Error(fmt::format("`{}` has a value for each group", name),
                  fmt::format(R"(name one as {0}[GROUP], or add a measure such as {{ max = "{0}" }})", name));
    }
    unit = measure->unit;
  }
  return *unit;
}

}  // namespace

Levels SearchPlan::levels(double value, std::size_t case_number) const {
  Levels levels{make_level(asked.vary, asked.question.range.written(value), *table.find("range"))};
  levels.front().value.key_at = table.find("vary")->at;
  levels.insert(levels.end(), cases[case_number].begin(), cases[case_number].end());
  return levels;
}

SearchPlan read_search(const Setting& scenario, std::span<const Override> overrides, Problems& problems) {
  SearchPlan plan{*scenario.find("solve")};
  Question& question = plan.asked.question;
  Section section(*scenario.find("solve"), problems);
  plan.asked.vary = section.text("vary", Section::Need::required).value_or("");
  question.range = read_range(section, true).value_or(Range{});
  if (const auto target = section.text("target", Section::Need::required)) {
    problems.attempt(section.at("target"), [&] { parse_target(*target, scenario, plan); });
  }
  if (const Setting* tolerance = section.get("tolerance")) {
    problems.attempt(tolerance->at, [&] {
      const Amount share = amount_of(*tolerance);
      question.tolerance = share.unit.empty() || share.unit == "%" ? in_unit(share, {}) : 0;
      if (question.tolerance >= 1e-9 && question.tolerance < 1) return;
      throw Error(R"(`tolerance` is a share of the value, from 1e-9 to below 1, such as 0.02 or "2%")");
    });
  }
  if (const Setting* value = section.get("if_null"))
    problems.attempt(value->at, [&] { plan.if_null = amount_of(*value); });
  if (const Setting* cases = section.get("cases")) read_cases(*cases, overrides, plan, problems);
  for (const Levels& levels : plan.cases) plan.asked.cases.push_back(factors_of(levels));
  question.cases = plan.cases.size();
  question.max_runs =
      read_count(section, "max_runs", static_cast<std::int64_t>(least_runs(question.cases)), most_runs)
          .value_or(question.max_runs * question.cases);
  section.finish();
  return plan;
}

std::vector<DesignPoint> prepare_search(SearchPlan& plan, Laboratory& laboratory) {
  Solution& asked = plan.asked;
  Range& range = asked.question.range;
  range.whole = needs_whole_numbers(plan, laboratory);
  std::vector<Levels> ends;
  for (std::size_t i = 0; i < plan.cases.size(); ++i) {
    ends.insert(ends.end(), {plan.levels(range.low, i), plan.levels(range.high, i)});
  }
  std::vector<DesignPoint> points = laboratory.prepare(ends);
  for (const DesignPoint& point : points) {
    if (!point.start_failure.empty()) throw Error(point.start_failure);
  }

  Problems problems;
  std::string unit;
  problems.attempt(plan.table.find("target")->at, [&] {
    unit = unit_of_target(asked.measure, points);
    asked.question.target.threshold = in_unit(plan.threshold, unit);
  });
  problems.throw_if_any();
  if (plan.if_null) {
    problems.attempt(plan.table.find("if_null")->at, [&] { asked.if_null = in_unit(*plan.if_null, unit); });
  } else if (const auto end = natural_if_null(asked.measure, points.front())) {
    asked.if_null = in_unit(*end, unit);
  }
  problems.throw_if_any();
  return points;
}

}  // namespace simweft::study
