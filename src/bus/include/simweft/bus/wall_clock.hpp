#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "simweft/core/time.hpp"

namespace simweft {

/// Ties simulated time to the wall clock. Each deadline counts from one anchor, so waiting does not drift.
class WallClock {
 public:
  /// `speed` is simulated seconds for each real one. Time 0 is now.
  explicit WallClock(double speed = 1) : speed_(speed) {}

  /// Makes `time` due now, as at the start or after a pause.
  void anchor(Time time) {
    anchor_ = Clock::now();
    anchored_ = time;
  }

  /// The real time that is left until `time` is due; below zero once it is overdue.
  std::chrono::nanoseconds until(Time time) const {
    const double ahead = std::min(static_cast<double>((time - anchored_).ns()) / speed_, 9e18);
    return std::chrono::nanoseconds(static_cast<std::int64_t>(ahead)) - (Clock::now() - anchor_);
  }

  /// How late `time` is, in whole milliseconds, if that is news: a second or more, and twice what it last
  /// said.
  std::optional<Duration> news_of_lag(Time time) {
    const auto lag = std::chrono::floor<std::chrono::milliseconds>(-until(time));
    if (lag < tolerated_) return std::nullopt;
    tolerated_ = 2 * lag;
    return lag;
  }

 private:
  using Clock = std::chrono::steady_clock;

  double speed_;
  Clock::time_point anchor_ = Clock::now();
  Time anchored_;
  std::chrono::milliseconds tolerated_ = 1s;
};

}  // namespace simweft
