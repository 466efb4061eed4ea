#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/tables/table.hpp"

namespace simweft::tables {

inline constexpr std::size_t most_columns = 16'384;
inline constexpr std::size_t most_title_bytes = 10'000;

struct Layout {
  char separator = ',';
  /// 0 if the text has no row that could be a header.
  std::uint32_t header_line = 0;
  std::vector<std::string> titles;
};

struct Title {
  std::string_view stem;
  std::string_view bracketed;
};

/// "rain (mm)" and "rain [mm]" are the stem "rain" and "mm".
Title split_title(std::string_view title);

/// Finds the separator and the header from the first rows of `text`.
Layout find_layout(std::string_view text, const TableFormat& format, std::span<const std::string> expected);

/// Whether `text` is a known unit. UDUNITS takes any number for one, but "rain (2012)" has none.
bool is_written_unit(std::string_view text);

/// Each column's unit, if the first row holds nothing but units above numbers and notes above dates.
std::optional<std::vector<std::string>> units_in_first_row(const Table& table);

/// Whether the last row is called a total, and a number in it is the sum of those above.
bool ends_with_total(const Table& table);

/// Gives each title its name and unit.
std::vector<Column> name_columns(std::span<const std::string> titles);

}  // namespace simweft::tables
