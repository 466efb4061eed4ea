#pragma once

#include <memory>

#include "simweft/bus/blueprint.hpp"

namespace simweft {

/// Reads a simulator of the kind `table`, which sends the rows of a CSV file at their times. The file is read
/// here, once for all runs. Returns null after adding problems.
std::unique_ptr<Blueprint> read_table(Section& section, InputFiles& files);

}  // namespace simweft
