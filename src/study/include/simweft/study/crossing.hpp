#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "simweft/results/statistics.hpp"
#include "simweft/study/range.hpp"

namespace simweft::study {

/// A bound on the mean of a response.
struct Target {
  double threshold = 0;
  /// Whether the mean must be above the threshold, or below it.
  bool above = false;
  /// Whether a mean on the threshold falls short.
  bool strict = false;
};

/// Where in a range does the mean of a noisy response start to meet a target, in every one of its cases?
struct Question {
  Range range;
  Target target;
  std::size_t cases = 1;
  /// The wanted half-width of the interval, relative to the value.
  double tolerance = 0.02;
  std::uint64_t max_runs = 5000;
};

/// One run that the search asks for. Each value and case gets the replications 0, 1, 2 and so on.
struct Trial {
  double value = 0;
  std::size_t case_number = 0;
  std::uint64_t replication = 0;
};

/// Gives the response of each trial, or none at all to end the search with what it has seen.
using Respond = std::function<std::vector<double>(std::span<const Trial>)>;

struct Crossing {
  enum class Verdict : std::uint8_t { found, met_everywhere, met_nowhere, not_monotonic, undecided };
  Verdict verdict = Verdict::undecided;

  /// If found: the crossing lies between `low` and `high` at 95%, provided that there is only one. With
  /// `not_monotonic`, the target's state between them differs from that on both sides.
  double value = 0;
  double low = 0;
  double high = 0;
  /// Whether the target is met above the value, or below it; with `not_monotonic`, whether it is met between
  /// `low` and `high`.
  bool met_above = false;
  /// Whether the interval is within the tolerance. If not, the runs were used up.
  bool precise = false;
  /// Whether the response plainly both rises and falls, though it was seen to cross the target only once.
  bool turns = false;
  /// The case that is furthest from the target where it is only just missed.
  std::size_t binding = 0;
  std::uint64_t runs = 0;

  struct Visit {
    double value = 0;
    std::size_t case_number = 0;
    Moments responses;
  };
  /// In the order in which the values were first tried.
  std::vector<Visit> path;
};

/// The fewest runs that a search can do with.
std::uint64_t least_runs(std::size_t cases);

/// Narrows a bracket around the crossing with sequential tests, and so replicates most where the response is
/// closest to the target. It assumes no shape of the response, and holds whether or not one replication's
/// noise is the same at every value. The trials depend only on the responses before them.
Crossing find_crossing(const Question& question, const Respond& respond);

}  // namespace simweft::study
