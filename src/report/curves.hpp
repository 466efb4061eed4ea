#pragma once

#include <optional>
#include <vector>

#include "collector.hpp"
#include "simweft/results/statistics.hpp"

namespace simweft::report {

/// One run's series, reduced to the least, the greatest and the last value in each slot of time, so that no
/// peak is lost.
class Outline {
 public:
  static constexpr std::size_t slots = 768;

  void add(std::size_t slot, Time time, double value);
  /// `{t, y, messages}`.
  std::vector<Field> describe() const;

 private:
  struct Sample {
    /// Its position among the messages.
    std::uint64_t order = 0;
    Time time;
    double value = 0;
  };
  struct Extremes {
    std::size_t slot = 0;
    Sample least;
    Sample greatest;
    Sample last;
  };

  std::uint64_t messages_ = 0;
  std::vector<Extremes> kept_;
};

/// The series of several runs. Each holds a value until its next, and gives its mean over each slot of time.
class Band {
 public:
  static constexpr std::size_t slots = 240;

  /// `place` comes from Slots::place().
  void add(double place, double value);
  /// The run ended at `place`.
  void end_run(double place);
  /// `{t, y, half, runs}`: the mean over the runs, and half the width of its interval.
  std::vector<Field> describe(const Slots& scale) const;

 private:
  void hold_until(double place);

  std::vector<Moments> means_ = std::vector<Moments>(slots);
  std::optional<double> held_;
  double place_ = 0;
  /// The current slot's mean so far, and the part of the slot that it covers.
  double mean_ = 0;
  double covered_ = 0;
};

}  // namespace simweft::report
