#pragma once

#include "simweft/core/error.hpp"
#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

namespace simweft::continuous {

/// Notices a motion that slips through a guard's zero after an event has stopped it there or turned it back.
///
/// An event comes up to a nanosecond late, so the motion restarts a little past zero. A rebound that is
/// smaller than this, or than the solver's error, never crosses back, and no further event would fire.
struct Barrier {
  /// A guard at a restart.
  struct Restart {
    Time time;
    double value = 0;
    /// Per second, and known only if it touches(): the slope, and what it would be without the restart's
    /// change of state.
    double slope = 0;
    double former_slope = 0;
    /// Whether the guard was moving at its latest check.
    bool moved = false;
  };

  /// The guard at its latest check, and the furthest from zero: on this side, on the other before the latest
  /// crossing, and ever.
  double latest = 0;
  double peak = 0;
  double former_peak = 0;
  double range = 0;
  /// The latest crossing, and the guard's change in the nanosecond before it.
  Time crossing = never;
  double leap = 0;
  /// The side, 1 or -1, from which the motion was last kept, or 0, and when that was.
  int barred = 0;
  Time since;
  /// How far the guard may now go on that side, or 0 for any way.
  double bound = 0;
  /// Whether the motion was stopped rather than turned back.
  bool halted = false;
  SIMWEFT_FIELDS(latest, peak, former_peak, range, crossing, leap, barred, since, bound, halted)

  /// Whether a guard of this value is as near to zero as a crossing can be located.
  bool touches(Time time, double value) const;
  void restart(const Restart& now);
  void cross(Time time, double before, double after);
  /// Takes the value at a check.
  void follow(double value);

  /// Whether the motion has slipped through, and the error that says so.
  bool breached() const { return bound > 0 && latest * barred > bound; }
  Error breach() const;
};

}  // namespace simweft::continuous
