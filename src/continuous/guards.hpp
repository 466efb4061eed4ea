#pragma once

#include <functional>
#include <vector>

#include "simweft/continuous/solver.hpp"

namespace simweft::continuous {

/// Follows a system's guards along its trajectory, finds their crossings, and notices when these never end.
struct Guards {
  struct Guard {
    double value = 0;
    /// Per nanosecond, between the two latest checks.
    double slope = 0;
    /// The size of the slope's change per nanosecond.
    double bend = 0;
    bool crossed = false;
    /// The furthest from zero on this side, and on the other before the latest crossing.
    double peak = 0;
    double former_peak = 0;
    /// Its latest crossing that led to a restart, the gap to the one before, and the first gap of those that
    /// have shrunk in a row since.
    Time event = never;
    Duration gap;
    Duration first_gap;
    /// How many gaps in a row have shrunk, and the slope with which it came to the latest of these events.
    std::uint32_t shrunk = 0;
    double arrival = 0;
    /// After events at ever shorter gaps: how far from zero it may go before the next one.
    double bound = 0;
    SIMWEFT_FIELDS(value, slope, bend, crossed, peak, former_peak, event, gap, first_gap, shrunk, arrival,
                   bound)
  };
  /// Gives the guards' values at a time within the solver's latest step.
  using Evaluate = std::function<void(Time, std::span<double>)>;

  std::vector<Guard> list;
  bool has_slopes = false;
  /// In nanoseconds: the latest way between two checks, and the longest since the restart.
  double last_way = 0;
  double longest_way = 0;
  bool crossed = false;
  Time last_event;
  std::uint32_t rapid_events = 0;
  SIMWEFT_FIELDS(list, has_slopes, last_way, longest_way, crossed, last_event, rapid_events)

  /// Takes up the values at a restart. `at_stop` says that it comes at the time of the latest check.
  void restart(Time time, std::span<const double> values, bool at_stop);
  /// Moves from `checked` towards `limit`, but not past a crossing, and returns how far it came. `scratch`
  /// has room for three sets of values.
  Time check(Time checked, Time limit, const Evaluate& evaluate, std::span<double> scratch);
  void forget_crossings();
};

}  // namespace simweft::continuous
