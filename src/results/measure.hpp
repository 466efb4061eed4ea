#pragma once

#include <span>

#include "probe.hpp"

namespace simweft::results {

/// A measure during one run. It reads a port, takes a statistic of another measure's groups, or is an
/// expression over other measures.
struct Measure {
  const MeasureSpec* spec = nullptr;
  Grouping grouping;
  /// The positions of the measures that it is worked out from.
  std::vector<std::size_t> operands;
  /// For a port, both; for another measure's groups, the probe alone.
  std::optional<Probe> probe;
  std::optional<Gauge> gauge;
  /// Its variables are the names of all measures, by position.
  std::optional<Expression> expression;

  const std::string& unit() const { return probe ? probe->unit() : spec->unit.text; }
};

/// The groups that are left of `source`'s after the statistic of `spec`, or an Error if it cannot be taken.
Grouping grouping_after(const MeasureSpec& spec, const Grouping& source);

/// The statistic that `measure` takes of the groups of `source`.
Readings summarise(const Measure& measure, const Measure& source, const Readings& groups, Date start);

/// The expression of `measure` in each group of its operands. `readings` match `measures` by position.
/// Throws an Error if these are too many.
Readings evaluate(const Measure& measure, std::span<const Measure> measures,
                  std::span<const Readings> readings);

}  // namespace simweft::results
