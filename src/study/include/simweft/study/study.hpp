#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/results/statistics.hpp"
#include "simweft/study/options.hpp"

namespace simweft::study {

/// What the finished replications say of one measure, or of one of its groups.
struct Estimate {
  std::string name;
  std::string unit;
  Moments values;
  /// The finished replications that gave no value.
  std::uint64_t nulls = 0;
};

struct Summary {
  struct Point {
    /// A record of the factors' values, as they are written.
    Value factors;
    /// Those that were made, with those that failed.
    std::uint64_t replications = 0;
    std::uint64_t failed = 0;
    /// Whether its intervals are as narrow as the study asks.
    bool precise = true;
    std::vector<Estimate> measures;
  };
  /// One point's measures minus another's, replication by replication.
  struct Difference {
    std::size_t point = 0;
    std::size_t baseline = 0;
    /// The replications that both points have, but that failed at one or both.
    std::uint64_t failed = 0;
    std::vector<Estimate> measures;
  };

  std::vector<Point> points;
  std::vector<Difference> differences;
  /// By point and replication.
  std::vector<Failure> failures;
  /// The study's number in the results file, or 0 without one.
  std::int64_t analysis = 0;
};

/// Replicates each design point of the scenario's `[study]`. Throws an InputError before anything runs if the
/// scenario or any point has a problem. Failed replications do not end it: the summary lists them.
Summary run_study(const ScenarioFile& file, std::span<const Override> overrides, const Options& options);

/// What `simweft study --json` prints.
Value describe(const Summary& summary);

}  // namespace simweft::study
