#pragma once

#include <optional>
#include <vector>

#include "simweft/report/report.hpp"

namespace simweft::report {

/// A design point and its runs. A single run is one point.
struct Point {
  Value factors;
  std::vector<StoredRun> runs;
};

/// What a report is about. It has at least one point, and each point at least one run.
struct Subject {
  std::optional<Analysis> analysis;
  std::vector<Point> points;

  /// Whether the run's measures and series are shown. Of a study or a search, only finished runs' are.
  bool counts(const StoredRun& run) const { return !analysis || run.status == Status::finished; }
  /// The latest time that any run came to.
  Time end() const;
};

Subject load_subject(const ResultsReader& results, const ReportOptions& options);

/// All of the page's data that does not come from traces.
std::vector<Field> describe(const Subject& subject);

}  // namespace simweft::report
