#pragma once

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>

#include "simweft/results/reader.hpp"

namespace simweft::cli {

using Write = std::function<void(std::ostream&)>;

/// Gives `write` the file at `path`, or else standard output. The file appears only once it is whole. Throws
/// an InputError if it cannot be made, or would replace a scenario, a database or an input file of `source`.
void write_output(const std::optional<std::string>& path, const Provenance& source, const Write& write);
void write_output(const std::optional<std::string>& path, const ResultsReader& source, const Write& write);

}  // namespace simweft::cli
