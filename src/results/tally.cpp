#include "tally.hpp"

#include <algorithm>
#include <cmath>

namespace simweft::results {
namespace {

/// Interpolates between the two nearest values, as R, NumPy and spreadsheets do by default.
std::optional<double> quantile_of(std::vector<double> values, double share) {
  if (values.empty() || std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
    return std::nullopt;
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = place - std::floor(place);
  return fraction == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
}

}  // namespace

// Neumaier's compensated summation.
void Tally::accumulate(double value) {
  const double sum = total + value;
  lost += std::abs(total) >= std::abs(value) ? (total - sum) + value : (value - sum) + total;
  total = sum;
}

void Tally::add(Statistic statistic, double value, Time time) {
  const bool first = count++ == 0;
  switch (statistic) {
    case Statistic::sum:
    case Statistic::mean:
      return accumulate(value);
    case Statistic::std:
      return moments.add(value);
    case Statistic::median:
    case Statistic::quantile:
      return all.push_back(value);
    case Statistic::min:
    case Statistic::max:
      if (first || std::isnan(value) || (statistic == Statistic::min ? value < picked : value > picked))
        picked = value;
      return;
    case Statistic::first:
    case Statistic::last:
      if (first || statistic == Statistic::last) picked = value;
      return;
    case Statistic::first_time:
    case Statistic::last_time:
      if (first || statistic == Statistic::last_time) picked = time.seconds();
      return;
    default:
      return;
  }
}

void Tally::hold(double value, bool meets, Duration span) {
  covered = true;
  picked = meets ? value : std::nan("");
  // A value that is replaced at the same time neither ends a spell nor starts one.
  if (span == Duration{}) return;
  if (!meets) {
    spell = {};
    return;
  }
  if (spell == Duration{}) ++count;
  spell += span;
  held += span;
  longest = std::max(longest, spell);
  accumulate(value * span.seconds());
}

bool Tally::suits(Statistic statistic) const {
  if (covered && !holds_values(statistic)) return false;
  if (statistic == Statistic::std) return moments.count() == count;
  return (statistic != Statistic::median && statistic != Statistic::quantile) || all.size() == count;
}

std::optional<double> Tally::result(Statistic statistic, double share) const {
  const double sum = total + lost;
  const auto number = static_cast<double>(count);
  if (statistic == Statistic::sum) return sum;
  if (statistic == Statistic::count) return number;
  if (count == 0 && !covered) return std::nullopt;
  switch (statistic) {
    case Statistic::mean:
      return sum / number;
    case Statistic::std:
      return count > 1 ? std::optional(std::sqrt(*moments.variance())) : std::nullopt;
    case Statistic::median:
    case Statistic::quantile:
      return quantile_of(all, share);
    case Statistic::time_mean:
      return held == Duration{} ? picked : sum / held.seconds();
    case Statistic::integral:
      return sum;
    case Statistic::duration:
      return held.seconds();
    case Statistic::longest_spell:
      return longest.seconds();
    case Statistic::spells:
      return number;
    default:
      return picked;
  }
}

}  // namespace simweft::results
