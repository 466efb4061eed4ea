#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "simweft/tables/format.hpp"

namespace simweft::tables {

/// A date as it is written, before the order of its numbers is known.
class WrittenDate {
 public:
  explicit WrittenDate(std::string_view text);

  /// Whether the order matters, as in 03/04/2012 and unlike 2012-04-03 or 3 Apr 2012.
  bool needs_order() const;
  /// Whether it is written like 03.04.2012, which always has the day first.
  bool is_dotted() const { return dotted_; }
  /// Nothing if it is no date when read in that order.
  std::optional<Date> in_order(DateOrder order) const;

 private:
  struct Number {
    std::int64_t value = 0;
    std::size_t digits = 0;
  };
  static Number take_number(std::string_view& text);

  bool take_field(std::string_view& text);
  bool take_word(std::string_view& text);
  bool take_clock(std::string_view& text);
  bool take_zone(std::string_view& text);
  bool spread_compact(Number number);

  std::array<Number, 3> numbers_;
  std::size_t count_ = 0;
  /// From 1, if the month is given by name.
  std::int64_t named_month_ = 0;
  std::optional<Duration> clock_;
  std::optional<bool> afternoon_;
  Duration zone_;
  bool year_first_ = false;
  bool dotted_ = false;
  bool readable_ = true;
};

/// Reads "1:30" as an hour and a half, and "36:00:00.5".
std::optional<Duration> parse_clock_span(std::string_view text);

}  // namespace simweft::tables
