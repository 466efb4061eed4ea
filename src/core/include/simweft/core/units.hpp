#pragma once

#include <string>
#include <string_view>

namespace simweft {

/// Turns a number in one unit into the same quantity in another.
struct UnitConversion {
  /// result = number * multiplier / divisor + offset. Two factors keep decimal prefixes exact both ways.
  double multiplier = 1;
  double divisor = 1;
  double offset = 0;

  double operator()(double number) const { return number * multiplier / divisor + offset; }
  bool is_identity() const { return multiplier == divisor && offset == 0; }
};

/// Throws an Error unless `unit` is a known unit, such as "m3/s", "km/h", "degC" or "%".
void check_unit(std::string_view unit);

/// Throws an Error for an unknown unit or for different dimensions: "a speed is not a length".
/// Safe on any thread, and quick for a pair that was asked for before.
UnitConversion unit_conversion(std::string_view from, std::string_view to);

/// One amount in another unit. Unlike a UnitConversion, it also turns a level in dBm or dBW into a power, and
/// back.
double convert_amount(double number, std::string_view from, std::string_view to);

/// The unit of a quantity in `unit` once it is integrated over seconds: "m3/s" gives a unit equal to "m3".
std::string unit_times_seconds(std::string_view unit);

/// A number and its unit, as in "2e6 m3".
struct Amount {
  double number = 0;
  /// Empty if the text was a bare number.
  std::string unit;
};

/// Throws an Error unless `text` is a finite number, optionally followed by a known unit.
Amount parse_amount(std::string_view text);

}  // namespace simweft
