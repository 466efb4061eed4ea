#include "guards.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace simweft::continuous {
namespace {

/// A guard that turns is checked at most this often in the rest of a step, since it may be mere noise.
constexpr double most_turns = 4096;
constexpr double first_way = 1e3;

bool differ(double a, double b) { return (a > 0) != (b > 0); }

bool any_differ(std::span<const double> a, std::span<const double> b) {
  return !std::ranges::equal(a, b, [](double x, double y) { return !differ(x, y); });
}

/// How far a guard can be trusted not to turn round and reach zero, in nanoseconds.
double trusted_way(const Guards::Guard& guard, double last_way) {
  const double distance = std::abs(guard.value);
  if (distance == 0) return HUGE_VAL;
  // The slope is that of half a way ago.
  const double speed = std::abs(guard.slope) + guard.bend * last_way / 2;
  return 2 * distance / (speed + std::sqrt(speed * speed + 4 * guard.bend * distance));
}

/// A step can be far longer than a guard stays across zero, as when two bodies pass on straight courses. So
/// the next check comes no later than where the guards' present slopes would take one of them to zero. Nor do
/// the steps follow a guard that swings by itself, such as a sine of the time, so the checks have to.
Time next_check(const Guards& guards, Time checked, Time limit) {
  auto way = static_cast<double>((limit - checked).ns());
  const double whole_way = way;
  if (!guards.has_slopes) way = std::min(way, first_way);
  double trusted = 8 * guards.longest_way;
  for (const Guards::Guard& guard : guards.list) {
    const bool closing = guard.value > 0 ? guard.slope < 0 : guard.slope > 0;
    if (closing) way = std::min(way, std::floor(-guard.value / guard.slope) + 1);
    trusted = std::min(trusted, trusted_way(guard, guards.last_way));
  }
  way = std::min(way, std::max({trusted, whole_way / most_turns, first_way}));
  return way < whole_way ? std::min(checked + Duration::rounded(way), limit) : limit;
}

/// Narrows a bracket to one nanosecond, by false position and bisection in turn, and returns its upper end.
Time narrow(Time low, Time high, std::span<double> at_low, std::span<double> at_high, std::span<double> trial,
            const Guards::Evaluate& evaluate) {
  for (bool bisect = false; high - low > 1ns; bisect = !bisect) {
    double share = bisect ? 0.5 : 1;
    for (std::size_t i = 0; i < trial.size() && !bisect; ++i) {
      if (differ(at_low[i], at_high[i])) share = std::min(share, at_low[i] / (at_low[i] - at_high[i]));
    }
    const Duration width = high - low;
    const Time middle = low + std::clamp<Duration>(width * std::min(share, 0.999999), 1ns, width - 1ns);
    evaluate(middle, trial);
    const bool before = any_differ(at_low, trial);
    (before ? high : low) = middle;
    std::ranges::copy(trial, (before ? at_high : at_low).begin());
  }
  return high;
}

}  // namespace

bool Guards::touch(Time time, std::span<const double> values) const {
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].barrier.touches(time, values[i])) return true;
  }
  return false;
}

void Guards::restart(Time time, std::span<const double> values, std::span<const double> slopes,
                     std::span<const double> former_slopes) {
  list.resize(values.size());
  for (std::size_t i = 0; i < list.size(); ++i) {
    Guard& guard = list[i];
    guard.barrier.restart({time, values[i], slopes[i], former_slopes[i], guard.slope != 0});
    guard.value = values[i];
    guard.slope = guard.bend = 0;
  }
  last_way = longest_way = 0;
  has_slopes = false;
  forget_crossings();
}

Time Guards::check(Time checked, Time limit, const Evaluate& evaluate, std::span<double> scratch) {
  const std::size_t count = list.size();
  const std::span<double> before = scratch.first(count);
  const std::span<double> after = scratch.subspan(count, count);
  Time time = next_check(*this, checked, limit);
  std::ranges::transform(list, before.begin(), &Guard::value);
  evaluate(time, after);
  crossed = any_differ(before, after);
  if (crossed) time = narrow(checked, time, before, after, scratch.last(count), evaluate);

  const auto way = static_cast<double>((time - checked).ns());
  for (std::size_t i = 0; i < count; ++i) {
    Guard& guard = list[i];
    guard.crossed = differ(guard.value, after[i]);
    const double slope = (after[i] - guard.value) / way;
    guard.bend = has_slopes ? 2 * std::abs(slope - guard.slope) / (way + last_way) : 0;
    guard.slope = slope;
    guard.value = after[i];
    if (guard.crossed) guard.barrier.cross(time, before[i], after[i]);
    guard.barrier.follow(after[i]);
  }
  has_slopes = true;
  last_way = way;
  longest_way = std::max(longest_way, way);
  return time;
}

void Guards::forget_crossings() {
  if (!std::exchange(crossed, false)) return;
  for (Guard& guard : list) guard.crossed = false;
}

}  // namespace simweft::continuous
