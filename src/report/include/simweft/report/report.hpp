#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "simweft/results/reader.hpp"

namespace simweft {

struct ReportOptions {
  /// One run alone, or a study or search. With neither: the newest run, with its study or search.
  std::optional<std::int64_t> run;
  std::optional<std::int64_t> analysis;
  /// Patterns as in `[record]` for the ports to show; all if empty.
  std::vector<std::string> ports;
};

/// Writes one HTML page that needs no other file and no network. Traces are reduced to what a screen can
/// show, so its size does not grow with theirs. Throws an InputError, before any output, for an unknown run,
/// analysis or port.
void write_report(const ResultsReader& results, const ReportOptions& options, std::ostream& out);

}  // namespace simweft
