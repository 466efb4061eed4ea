#pragma once

#include <optional>
#include <string>
#include <vector>

#include "periods.hpp"
#include "simweft/core/settings.hpp"
#include "tally.hpp"

namespace simweft::results {

/// A text of a measure's table and its place. It is empty if the key is absent.
struct Written {
  std::string text;
  Location at;

  bool given() const { return !text.empty(); }
};

/// Lets through the messages whose field has one of some values.
struct FieldMatch {
  /// Empty for the message itself.
  Written field;
  /// Patterns for text; otherwise numbers or booleans.
  std::vector<Value> allowed;
};

/// One entry of `[measures]`, as far as it can be understood without the simulators.
struct MeasureSpec {
  std::string name;
  Location at;
  /// Whether it has a problem of its own, so that nothing more need be said of it.
  bool broken = false;

  Statistic statistic = Statistic::sum;
  /// A port, another measure, or an expression.
  Written source;
  double share = 0.5;

  bool each = false;
  std::vector<FieldMatch> match;
  Written where;
  Written value;
  Written unit;

  Written by;
  PeriodRule per;
  Location per_at;
  bool whole = false;
  /// Which of another measure's groups stay apart.
  enum class Keep : std::uint8_t { nothing, component, period };
  Keep keep = Keep::nothing;

  Time from;
  Time until = never;
  /// Whether the measure is null unless the run comes to `until`.
  bool must_reach = false;

  /// A measure's name holds no dot, and a port's does.
  bool reads_port() const {
    return statistic != Statistic::expression && source.text.find('.') != std::string::npos;
  }
};

MeasureSpec read_measure(const Setting& entry, Problems& problems);

}  // namespace simweft::results
