#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "measure_spec.hpp"

namespace simweft::results {

/// A measure's groups: one for each component and period, or only one if it has neither.
struct Grouping {
  bool by_component = false;
  PeriodRule per;

  friend bool operator==(const Grouping&, const Grouping&) = default;
};

/// A measure's value in each of its groups.
struct Readings {
  /// In the order in which they are listed. Without components there is one, whose name is empty.
  std::vector<std::string> components;
  std::int64_t first_period = 0;
  std::int64_t period_count = 0;
  /// The stretch of the run that they cover.
  Time from;
  Time until;
  /// False if the run stopped before the `at` of this measure, or of one that it is worked out from.
  bool reached = true;
  /// By component, then by period.
  std::vector<std::optional<double>> values;

  /// Null for a period that it lacks.
  std::optional<double> at(std::size_t component, std::int64_t period) const {
    const std::int64_t offset = period - first_period;
    return offset >= 0 && offset < period_count ? values[component * period_count + offset] : std::nullopt;
  }
};

/// Whole numbers by their size, before all other names by their bytes.
bool is_listed_before(const std::string& a, const std::string& b);

/// Throws an Error if so many components and periods are more groups than one measure may have.
void check_groups(const MeasureSpec& spec, std::size_t components, std::int64_t periods);

/// Gathers one statistic of a stream of numbers, for each component and period.
class Gauge {
 public:
  /// Counts the times `from` to `until` inclusive. The spec must outlive the gauge.
  Gauge(const MeasureSpec& spec, Grouping grouping, Date start, Time from, Time until);

  /// The position of the component of that name, which is added if it is new. Throws an Error for one too
  /// many.
  std::size_t component(const std::string& name);
  /// A value comes, or its absence, and meets the measure's condition or not. Times never fall.
  void take(std::size_t component, Time time, std::optional<double> value, bool meets);

  /// For a run that has come to `end`. Throws an Error if there are too many groups.
  Readings read(Time end) const;
  /// Throws an Error if a run to `end` would have too many groups.
  void check_size(Time end) const;

  Value save() const;
  void restore(const Value& state);

 private:
  struct Series {
    std::string name;
    /// The value that stands, if the statistic holds values, and up to when it is counted.
    std::optional<double> value;
    bool meets = false;
    Time counted;
    /// From the first period on.
    std::vector<Tally> tallies;
    SIMWEFT_FIELDS(name, value, meets, counted, tallies)
  };

  Tally& tally(Series& series, std::int64_t period) const;
  void hold(Series& series, Time to) const;

  const MeasureSpec* spec_;
  Grouping grouping_;
  Periods periods_;
  Time from_;
  Time until_;
  std::int64_t first_period_;
  /// The period of the latest value, and when it ends.
  std::int64_t period_ = 0;
  Time period_end_;
  std::vector<Series> series_;
  std::unordered_map<std::string, std::size_t> positions_;
};

}  // namespace simweft::results
