#pragma once

#include <optional>
#include <string>

#include "simweft/core/time.hpp"

namespace simweft::results {

/// What `per` asks for: a number of calendar months or days, or a span counted from time 0. All zero for
/// none.
struct PeriodRule {
  int months = 0;
  int days = 0;
  Duration span;
  /// The month, from 1, in which a year or its first quarter starts.
  int first_month = 1;

  bool given() const { return needs_date() || span != Duration{}; }
  bool needs_date() const { return months > 0 || days > 0; }
  friend bool operator==(const PeriodRule&, const PeriodRule&) = default;
};

/// Cuts a run's time into periods, numbered from the one that holds time 0. Without a rule there is one.
class Periods {
 public:
  /// `start` is the date of time 0, if the rule needs one.
  Periods(PeriodRule rule, Date start);

  std::int64_t index(Time time) const;
  /// Negative if the first period began before the run; `never` past the end of time.
  Time begin(std::int64_t index) const;
  /// "2012" for a year, "2012-04" for a month or a quarter, a date for a week or a day, "6 h" for a span.
  std::string label(std::int64_t index) const;

 private:
  std::chrono::sys_days first_day_of(std::int64_t index) const;

  PeriodRule rule_;
  std::chrono::sys_days start_day_;
  Duration time_of_day_;
  /// The first period's first day.
  std::chrono::sys_days origin_;
};

}  // namespace simweft::results
