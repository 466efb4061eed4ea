#include "guards.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace simweft::continuous {
namespace {

constexpr Duration rapid_gap = 100ns;
/// Shorter gaps grow and shrink with the solver's own error, so they do not end a series of shrinking ones.
constexpr Duration noisy_gap = 10us;
/// One longer gap that is far shorter than the one before is a pulse, and no sign of an end.
constexpr Duration pulse_gap = 1ms;
/// A guard that turns is checked at most this often in the rest of a step, since it may be mere noise.
constexpr double most_turns = 4096;
constexpr double first_way = 1e3;
constexpr std::uint32_t max_rapid_events = 10'000;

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

/// Returns whether the guard's events are closing in on a point in time.
bool note_event(Guards::Guard& guard, Time time) {
  const Duration gap = guard.event.is_never() ? Duration{} : time - guard.event;
  const bool grew = gap >= guard.gap && gap > noisy_gap;
  if (grew) guard.first_gap = gap;
  guard.shrunk = grew ? 0 : guard.shrunk + 1;
  guard.arrival = guard.slope;
  guard.event = time;
  guard.gap = gap;
  return gap < guard.first_gap / 100 && (guard.shrunk > 1 || gap < pulse_gap);
}

}  // namespace

void Guards::restart(Time time, std::span<const double> values, bool at_stop) {
  if (crossed && at_stop) {
    rapid_events = time - last_event <= rapid_gap ? rapid_events + 1 : 0;
    last_event = time;
    if (rapid_events > max_rapid_events) {
      throw Error("events follow each other without end, nanoseconds apart",
                  "give the switch a dead band, or let the motion come to rest");
    }
  }
  list.resize(values.size());
  for (std::size_t i = 0; i < list.size(); ++i) {
    Guard& guard = list[i];
    if (guard.crossed && at_stop && note_event(guard, time)) {
      guard.bound = guard.former_peak + 2 * std::abs(values[i]);
    } else if (guard.event != time) {
      guard.bound = 0;
    }
    if (differ(guard.value, values[i])) guard.bound = 0;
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
    // It went straight on through zero, where a bounce would have turned it back.
    if (!has_slopes && guard.gap > noisy_gap && slope / guard.arrival > 0.5) guard.bound = 0;
    guard.bend = has_slopes ? 2 * std::abs(slope - guard.slope) / (way + last_way) : 0;
    guard.slope = slope;
    guard.value = after[i];
    if (guard.crossed) {
      guard.former_peak = std::exchange(guard.peak, 0);
      guard.bound = 0;
    }
    guard.peak = std::max(guard.peak, std::abs(guard.value));
    // The next event was too small to be seen, and a ball would now fall through its floor.
    if (guard.bound > 0 && std::abs(guard.value) > guard.bound) {
      throw Error("events come ever faster, and would never get past this time",
                  "let the motion come to rest once it is small enough");
    }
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
