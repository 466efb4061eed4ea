#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"
#include "simweft/results/statistics.hpp"

namespace simweft::results {

// Those from time_mean to spells hold each value until the next. An expression is worked out from other
// measures.
SIMWEFT_ENUM(Statistic, sum, mean, min, max, first, last, std, median, quantile, count, first_time, last_time,
             time_mean, integral, duration, longest_spell, spells, expression)

constexpr bool holds_values(Statistic statistic) {
  return statistic >= Statistic::time_mean && statistic <= Statistic::spells;
}
/// Whether it times a condition.
constexpr bool times_spells(Statistic statistic) {
  return statistic >= Statistic::duration && statistic <= Statistic::spells;
}
/// Whether it asks only if and when messages came.
constexpr bool notes_arrivals(Statistic statistic) {
  return statistic >= Statistic::count && statistic <= Statistic::last_time;
}

/// What one statistic has gathered of one group's values.
struct Tally {
  std::uint64_t count = 0;
  /// A sum and what rounding has lost of it.
  double total = 0;
  double lost = 0;
  /// The one number that is picked out: the least, the last, the time of the first.
  double picked = 0;
  Moments moments;
  std::vector<double> all;
  /// For how long the condition held: in all, in the current spell, and in the longest.
  Duration held;
  Duration spell;
  Duration longest;
  /// Whether a value was held at all, if only for an instant or against the condition.
  bool covered = false;
  SIMWEFT_FIELDS(count, total, lost, picked, moments, all, held, spell, longest, covered)

  /// Takes a message that meets the condition.
  void add(Statistic statistic, double value, Time time);
  /// Takes a span of time in which `value` stood, and met the condition or not.
  void hold(double value, bool meets, Duration span);
  /// `share` is a quantile's. Times are in seconds. The result may not be finite.
  std::optional<double> result(Statistic statistic, double share) const;
  /// Whether one that was read back holds what result() needs for that statistic.
  bool suits(Statistic statistic) const;

 private:
  void accumulate(double value);
};

}  // namespace simweft::results
