#pragma once

#include <optional>
#include <string>

#include "simweft/core/settings.hpp"

namespace simweft::study {

/// The values from `low` to `high` that a parameter may take.
struct Range {
  double low = 0;
  double high = 1;
  std::string unit;
  /// Whether equal ratios, not equal differences, count as equal distances. Needs `low` above zero.
  bool logarithmic = false;
  /// Whether only whole numbers are allowed.
  bool whole = false;

  /// How far along the range a value lies, from 0 to 1.
  double position(double value) const;
  double value(double position) const;
  /// The allowed value with the fewest digits within `slack` of a position, or else the nearest.
  double round_value(double position, double slack) const;
  /// As a scenario has it: a number, or text with the unit.
  Value written(double value) const;
};

bool has_whole_ends(const Range& range);

/// Reads the keys `range`, `scale` and `whole`. Without `scale`, a range above zero is logarithmic if
/// `prefer_log` is set.
std::optional<Range> read_range(Section& section, bool prefer_log);

/// Reads a whole number from `least` to `most`.
std::optional<std::uint64_t> read_count(Section& section, std::string_view key, std::int64_t least,
                                        std::uint64_t most);

}  // namespace simweft::study
