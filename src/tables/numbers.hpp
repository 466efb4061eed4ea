#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace simweft::tables {

/// All of `text`, as std::from_chars reads it.
template <class Number>
std::optional<Number> read_exactly(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// A number as people write it ("−1 234,5", "+1,234.5e3") in the form that std::from_chars reads; or nothing
/// if it is not a number with that decimal mark. The mark 0 allows only numbers that need none.
std::optional<std::string> plain_number(std::string_view text, char decimal);

/// The same as a finite double.
std::optional<double> parse_number(std::string_view text, char decimal);

/// The decimal marks with which a cell is a number. Both fit "1.234", and neither is said to fit "12".
struct FittingMarks {
  bool point = false;
  bool comma = false;
};
FittingMarks fitting_marks(std::string_view text);

}  // namespace simweft::tables
