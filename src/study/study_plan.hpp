#pragma once

#include "amounts.hpp"
#include "laboratory.hpp"

namespace simweft::study {

inline constexpr std::uint64_t most_runs = 10'000'000;

/// How narrow a measure's interval must be. If both are given, either is enough.
struct Precision {
  /// The half-width as a share of the mean, and as an amount.
  double relative = 0;
  Amount absolute;
  Location at;

  /// The widest half-width that will do.
  double allowed(double mean, const std::string& unit) const;
};

/// The `[study]` table.
struct StudyPlan {
  std::vector<Levels> points{{}};
  /// Each point that is compared with another, and that other.
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::uint64_t replications = 10;
  /// By the names of measures or of their groups.
  std::map<std::string, Precision> precision;
  std::uint64_t max_replications = 1000;
  std::vector<RecordPlan::Pattern> series;
};

/// `scenario` must have the table.
StudyPlan read_study(const Setting& scenario, std::span<const Override> overrides, Problems& problems);

/// Throws an InputError with the problems that show only at the design points.
std::vector<DesignPoint> prepare_study(const StudyPlan& plan, Laboratory& laboratory);

}  // namespace simweft::study
