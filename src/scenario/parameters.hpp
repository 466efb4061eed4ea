#pragma once

#include <span>

#include "simweft/scenario/file.hpp"

namespace simweft {

/// Lays over `root` the variant that each parameter chooses, and takes `[variants]` out. A variant may set
/// parameters, but not those in `overrides`. Returns false if a parameter chooses none.
bool choose_variants(Setting& root, std::span<const Override> overrides, Problems& problems);

/// Replaces each value "$name", and each "${name}" inside a string, with that parameter. A replaced value
/// keeps the place where the parameter was given. Inside `[models.X]`, that model's own parameters are left
/// alone.
void replace_parameters(Setting& root, Problems& problems);

}  // namespace simweft
