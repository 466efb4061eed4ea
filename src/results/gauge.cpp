#include "gauge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::results {

bool is_listed_before(const std::string& a, const std::string& b) {
  const auto rank = [](const std::string& name) {
    return name.find_first_not_of("0123456789") == std::string::npos ? name.size() : std::string::npos;
  };
  return std::forward_as_tuple(rank(a), a) < std::forward_as_tuple(rank(b), b);
}

void check_groups(const MeasureSpec& spec, std::size_t components, std::int64_t periods) {
  constexpr std::int64_t max_groups = 5'000'000;
  if (periods <= max_groups / static_cast<std::int64_t>(std::max<std::size_t>(1, components))) return;
  throw Error(fmt::format("the measure `{}` has more than {} groups", spec.name, max_groups),
              "choose a longer period for `per`, or fewer components with `match`");
}

Gauge::Gauge(const MeasureSpec& spec, Grouping grouping, Date start, Time from, Time until)
    : spec_(&spec),
      grouping_(grouping),
      periods_(grouping.per, start),
      from_(from),
      until_(until),
      first_period_(periods_.index(from)) {
  if (!grouping.by_component) component({});
}

std::size_t Gauge::component(const std::string& name) {
  const auto [entry, is_new] = positions_.try_emplace(name, series_.size());
  if (is_new) {
    series_.push_back({.name = name});
    check_groups(*spec_, series_.size(), 1);
  }
  return entry->second;
}

void Gauge::check_size(Time end) const {
  check_groups(*spec_, series_.size(), periods_.index(std::min(end, until_)) - first_period_ + 1);
}

Tally& Gauge::tally(Series& series, std::int64_t period) const {
  const auto position = static_cast<std::size_t>(period - first_period_);
  if (position >= series.tallies.size()) {
    check_size(std::max(from_, periods_.begin(period)));
    series.tallies.resize(position + 1);
  }
  return series.tallies[position];
}

/// Counts the standing value for the time up to `to`, in each period that this touches.
void Gauge::hold(Series& series, Time to) const {
  Time time = std::max(series.counted, from_);
  series.counted = to;
  if (!series.value || time > to) return;
  std::int64_t period = periods_.index(time);
  do {
    const Time end = std::min(to, periods_.begin(period + 1));
    tally(series, period++).hold(*series.value, series.meets, end - time);
    time = end;
  } while (time < to);
}

void Gauge::take(std::size_t component, Time time, std::optional<double> value, bool meets) {
  if (time > until_) return;
  Series& series = series_[component];
  if (holds_values(spec_->statistic)) {
    hold(series, time);
    series.value = value;
    series.meets = meets;
  } else if (value && meets && time >= from_) {
    if (time >= period_end_) {
      period_ = periods_.index(time);
      period_end_ = periods_.begin(period_ + 1);
    }
    tally(series, period_).add(spec_->statistic, *value, time);
  }
}

Readings Gauge::read(Time end) const {
  check_size(end);
  const bool reached = !spec_->must_reach || end >= until_;
  end = std::min(end, until_);
  Readings readings{
      .first_period = first_period_, .period_count = 1, .from = from_, .until = end, .reached = reached};
  if (grouping_.per.given()) {
    // A run that ends just as a period begins spends no time in it.
    std::int64_t past = end < from_ ? first_period_ : periods_.index(end) + 1;
    if (spec_->whole || (end > from_ && periods_.begin(past - 1) == end)) --past;
    if (spec_->whole && periods_.begin(first_period_) < from_) ++readings.first_period;
    readings.period_count = std::max<std::int64_t>(0, past - readings.first_period);
  }

  std::vector<const Series*> listed;
  listed.reserve(series_.size());
  for (const Series& series : series_) listed.push_back(&series);
  std::ranges::sort(listed, is_listed_before, &Series::name);
  for (const Series* kept : listed) {
    Series series = *kept;
    hold(series, end);
    readings.components.push_back(series.name);
    for (std::int64_t i = 0; i < readings.period_count; ++i) {
      const auto value = tally(series, readings.first_period + i).result(spec_->statistic, spec_->share);
      readings.values.push_back(reached && value && std::isfinite(*value) ? value : std::nullopt);
    }
  }
  return readings;
}

Value Gauge::save() const { return to_value(series_); }

void Gauge::restore(const Value& state) {
  assign(series_, state);
  const auto suits = [&](const Series& series) {
    return std::ranges::all_of(series.tallies,
                               [&](const Tally& tally) { return tally.suits(spec_->statistic); });
  };
  check_saved((grouping_.by_component || series_.size() == 1) && std::ranges::all_of(series_, suits),
              fmt::format("the measure `{}`", spec_->name));
  period_end_ = {};
  positions_.clear();
  for (std::size_t i = 0; i < series_.size(); ++i) positions_[series_[i].name] = i;
}

}  // namespace simweft::results
