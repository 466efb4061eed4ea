#include "barrier.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace simweft::continuous {
namespace {

/// A motion that keeps less than this share of its speed has been stopped.
constexpr double least_rebound = 1e-6;
/// The shares of a guard's range that pass for the solver's error: in a rebound, and in a rest of any length.
constexpr double rebound_slack = 1e-8;
constexpr double resting_slack = 1e-5;
/// In seconds. A motion that would take longer to come back to zero may only be creeping towards it.
constexpr double longest_return = 1e-3;

int side_of(double value) { return value > 0 ? 1 : -1; }

}  // namespace

bool Barrier::touches(Time time, double value) const {
  if (time != crossing) return value == 0;
  return side_of(value) == side_of(leap) && std::abs(value) <= 2 * std::abs(leap);
}

void Barrier::restart(const Restart& now) {
  const int side = side_of(now.value);
  const double distance = std::abs(now.value);
  const double former_distance = std::abs(std::exchange(latest, now.value));
  const bool touching = touches(now.time, now.value);
  const bool crossed = touching && now.time == crossing;
  const auto bar = [&](double slack, bool stopped) {
    barred = side;
    since = now.time;
    bound = slack + 2 * (crossed ? std::abs(leap) : 1e-9 * std::abs(now.former_slope));
    halted = stopped;
  };
  range = std::max(range, distance);

  // An impact: the state has jumped, and the motion does not go on as it came.
  const bool came = crossed ? now.former_slope != 0 : touching && now.former_slope * side > 0;
  if (came && now.slope / now.former_slope < least_rebound) {
    const bool stopped = now.slope / now.former_slope > -least_rebound;
    return bar(range * (stopped ? resting_slack : rebound_slack), stopped);
  }
  // An input or another event leaves a rebound or a fall as it is, but may release what was at rest.
  const bool goes_on =
      now.time == since ? touching : now.moved && distance <= std::max(bound, former_distance);
  if (bound > 0 && side == barred && goes_on) return;
  // The equations have changed and turn it back.
  if (crossed && distance < -side * now.slope * longest_return) return bar(former_peak, false);
  // The bounces have sunk into the solver's error, where slopes mean nothing.
  if (crossed && side == barred && former_peak < range * resting_slack)
    return bar(range * resting_slack, false);
  bound = 0;
  if (side == barred) barred = 0;
}

void Barrier::cross(Time time, double before, double after) {
  crossing = time;
  leap = after - before;
  former_peak = std::exchange(peak, 0);
  if (side_of(after) == barred) bound = 0;
}

void Barrier::follow(double value) {
  latest = value;
  peak = std::max(peak, std::abs(value));
  range = std::max(range, peak);
}

Error Barrier::breach() const {
  if (halted) {
    return Error(
        "an event stopped the motion at its boundary, but the rates carry it on through",
        "keep it at rest with a state that switches the rate off; if it is to go on, let the event set "
        "it a little past the boundary");
  }
  return Error("events come ever faster, until a rebound is too small to be seen",
               "let the motion come to rest once it is small enough");
}

}  // namespace simweft::continuous
