#include "measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simweft::results {
namespace {

using Keep = MeasureSpec::Keep;

/// Every group that any operand has.
Readings joint_groups(const Measure& measure, std::span<const Measure> measures,
                      std::span<const Readings> readings) {
  Readings joint{.from = never};
  std::optional<std::pair<std::int64_t, std::int64_t>> periods;
  for (const std::size_t operand : measure.operands) {
    const Readings& groups = readings[operand];
    const Grouping& grouping = measures[operand].grouping;
    if (grouping.by_component) {
      joint.components.insert(joint.components.end(), groups.components.begin(), groups.components.end());
    }
    if (grouping.per != measure.grouping.per) continue;
    const std::int64_t past = groups.first_period + groups.period_count;
    periods = periods
                  ? std::pair(std::min(periods->first, groups.first_period), std::max(periods->second, past))
                  : std::pair(groups.first_period, past);
    joint.from = std::min(joint.from, groups.from);
    joint.until = std::max(joint.until, groups.until);
  }
  std::ranges::sort(joint.components, is_listed_before);
  joint.components.erase(std::ranges::unique(joint.components).begin(), joint.components.end());
  if (!measure.grouping.by_component) joint.components.emplace_back();
  joint.first_period = periods ? periods->first : 0;
  joint.period_count = periods ? periods->second - periods->first : 1;
  return joint;
}

std::optional<double> value_in(const Readings& groups, const Grouping& grouping, const std::string& component,
                               std::int64_t period) {
  const std::string name = grouping.by_component ? component : std::string();
  const auto found = std::ranges::lower_bound(groups.components, name, is_listed_before);
  if (found == groups.components.end() || *found != name) return std::nullopt;
  return groups.at(found - groups.components.begin(), grouping.per.given() ? period : 0);
}

}  // namespace

Grouping grouping_after(const MeasureSpec& spec, const Grouping& source) {
  const std::string& name = spec.source.text;
  if (source == Grouping{}) {
    throw Error(fmt::format("the measure `{}` is one number, with no groups to take a statistic of", name),
                "give it `by` or `per`, or use `expression`");
  }
  if (spec.keep != Keep::nothing && !(source.by_component && source.per.given())) {
    throw Error(fmt::format("`keep` needs a measure with both `by` and `per`, and `{}` has only one", name));
  }
  const bool needs_time = holds_values(spec.statistic) || spec.statistic == Statistic::first_time ||
                          spec.statistic == Statistic::last_time;
  const bool mixes_components = source.by_component && spec.keep != Keep::component;
  if (needs_time && (!source.per.given() || spec.keep == Keep::period ||
                     (holds_values(spec.statistic) && mixes_components))) {
    throw Error(fmt::format("the groups of `{}` do not follow one another in time", name),
                "give it `per`; if it has `by` too, add keep = \"component\" here");
  }
  return {spec.keep == Keep::component, spec.keep == Keep::period ? source.per : PeriodRule{}};
}

Readings summarise(const Measure& measure, const Measure& source, const Readings& groups, Date start) {
  const Periods periods(source.grouping.per, start);
  const std::int64_t past = groups.first_period + groups.period_count;
  const Time from = std::max(groups.from, periods.begin(groups.first_period));
  const Time until = std::max(from, std::min(groups.until, periods.begin(past)));

  Gauge gauge(*measure.spec, measure.grouping, start, from, until);
  Probe probe = *measure.probe;
  for (std::int64_t period = groups.first_period; period < past; ++period) {
    for (std::size_t i = 0; i < groups.components.size(); ++i) {
      const std::size_t component = measure.grouping.by_component ? gauge.component(groups.components[i]) : 0;
      const Time time = std::max(from, periods.begin(period));
      if (const std::optional<double> value = groups.at(i, period)) {
        probe.feed(gauge, component, time, *value);
      } else {
        gauge.take(component, time, std::nullopt, false);
      }
    }
  }
  Readings readings = gauge.read(until);
  probe.convert(readings);
  readings.reached = groups.reached;
  if (!readings.reached) std::ranges::fill(readings.values, std::nullopt);
  return readings;
}

Readings evaluate(const Measure& measure, std::span<const Measure> measures,
                  std::span<const Readings> readings) {
  Readings joint = joint_groups(measure, measures, readings);
  check_groups(*measure.spec, joint.components.size(), joint.period_count);
  Expression expression = *measure.expression;
  std::vector<double> variables(measure.operands.size());
  for (const std::string& component : joint.components) {
    for (std::int64_t i = 0; i < joint.period_count; ++i) {
      auto variable = variables.begin();
      const bool known = std::ranges::all_of(measure.operands, [&](std::size_t operand) {
        const auto value =
            value_in(readings[operand], measures[operand].grouping, component, joint.first_period + i);
        *variable++ = value.value_or(0);
        return value.has_value();
      });
      const double value = known ? expression(variables) : std::nan("");
      joint.values.push_back(std::isfinite(value) ? std::optional(value) : std::nullopt);
    }
  }
  joint.reached =
      std::ranges::all_of(measure.operands, [&](std::size_t operand) { return readings[operand].reached; });
  return joint;
}

}  // namespace simweft::results
