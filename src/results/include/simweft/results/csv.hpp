#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "simweft/results/reader.hpp"

namespace simweft {

struct CsvOptions {
  enum class Table : std::uint8_t { trace, measures };
  Table table = Table::trace;
  /// A column for each port or measure, in place of a row for each value.
  bool wide = false;
  /// The runs to write; all if empty.
  std::vector<std::int64_t> runs;
  /// Patterns as in `[record]` for the ports of the trace; all if empty.
  std::vector<std::string> ports;
};

/// Writes CSV in constant memory. Text that a spreadsheet would take for a formula gets a leading apostrophe.
/// Throws an InputError, before any output, for an unknown run or a pattern that matches nothing; and an
/// Error if `out` fails.
void export_csv(const ResultsReader& results, const CsvOptions& options, std::ostream& out);

}  // namespace simweft
