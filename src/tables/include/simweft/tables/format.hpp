#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/core/fields.hpp"
#include "simweft/core/settings.hpp"

namespace simweft {

/// The order of day, month and year in a date such as 03/04/12.
SIMWEFT_ENUM(DateOrder, dmy, mdy, ymd)

/// What stands in for a missing cell. `hold` and `interpolate` need rows in the order of time.
SIMWEFT_ENUM(Fill, skip, zero, hold, interpolate)

/// What the key `missing` says of a column.
struct Missing {
  /// Without one, a missing cell is an error.
  std::optional<Fill> fill;
  /// Cells that count as empty, such as "NA" or -9999.
  std::vector<std::string> texts;
  std::vector<double> numbers;
};

/// How a CSV file is written. Whatever is left unset is settled by the file itself, or else is an error that
/// names the key.
struct TableFormat {
  /// A name that iconv knows; empty for UTF-8.
  std::string encoding;
  /// A space stands for any run of spaces and tabs.
  std::optional<char> separator;
  std::optional<char> decimal;
  std::optional<DateOrder> date_order;
  /// The line of the header, from 1.
  std::optional<std::int64_t> header_row;

  struct ColumnMissing {
    std::string column;
    Location at;
    Missing missing;
  };
  Missing missing;
  std::vector<ColumnMissing> missing_by_column;
  /// Numbers that are data, although they look like marks.
  std::vector<double> not_missing;
};

/// Reads the keys `encoding`, `separator`, `decimal`, `date_order`, `header_row`, `missing` and
/// `not_missing`.
TableFormat read_table_format(Section& section);

}  // namespace simweft
