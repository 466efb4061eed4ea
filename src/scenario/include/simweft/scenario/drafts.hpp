#pragma once

#include <string>
#include <vector>

#include "simweft/bus/coupling.hpp"
#include "simweft/core/settings.hpp"

namespace simweft {

/// Bottom-up: TOML to append to the scenario `settings`, with classes and bindings for the ports of those of
/// its simulators that have none yet. `scheme` is that of a run of it.
std::string draft_interface(const Setting& settings, const CouplingScheme& scheme);

struct Skeleton {
  /// Relative to the scenario's folder, unless the scenario says otherwise.
  std::string file;
  std::string text;
};

/// Top-down: a Python program for each `process` simulator whose `command` names a .py file, with the ports
/// that its bindings and links need. Throws an InputError if the formal data has problems.
std::vector<Skeleton> draft_skeletons(const Setting& settings);

}  // namespace simweft
