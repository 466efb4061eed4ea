#pragma once

#include <memory>

#include "simweft/bus/blueprint.hpp"
#include "simweft/devs/registry.hpp"

namespace simweft {

/// Reads the keys of a simulator of the kind `network`: see docs/networks.md. The registry's types of
/// component must outlive the blueprint.
std::unique_ptr<Blueprint> read_network(Section& section, InputFiles& files, const Registry& registry);

}  // namespace simweft
