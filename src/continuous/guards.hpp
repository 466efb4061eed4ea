#pragma once

#include <functional>
#include <vector>

#include "barrier.hpp"
#include "simweft/continuous/solver.hpp"

namespace simweft::continuous {

/// Follows a system's guards along its trajectory, and finds their crossings.
struct Guards {
  struct Guard {
    double value = 0;
    /// Per nanosecond, between the two latest checks.
    double slope = 0;
    /// The size of the slope's change per nanosecond.
    double bend = 0;
    bool crossed = false;
    Barrier barrier;
    SIMWEFT_FIELDS(value, slope, bend, crossed, barrier)
  };
  /// Gives the guards' values at a time within the solver's latest step.
  using Evaluate = std::function<void(Time, std::span<double>)>;

  std::vector<Guard> list;
  bool has_slopes = false;
  /// In nanoseconds: the latest way between two checks, and the longest since the restart.
  double last_way = 0;
  double longest_way = 0;
  bool crossed = false;
  SIMWEFT_FIELDS(list, has_slopes, last_way, longest_way, crossed)

  /// Whether any guard stands on its zero with these values, so that a restart needs the slopes.
  bool touch(Time time, std::span<const double> values) const;
  /// Takes up the values at a restart, with the slopes that Barrier::Restart describes.
  void restart(Time time, std::span<const double> values, std::span<const double> slopes,
               std::span<const double> former_slopes);
  /// Moves from `checked` towards `limit`, but not past a crossing, and returns how far it came. `scratch`
  /// has room for three sets of values.
  Time check(Time checked, Time limit, const Evaluate& evaluate, std::span<double> scratch);
  void forget_crossings();
};

}  // namespace simweft::continuous
