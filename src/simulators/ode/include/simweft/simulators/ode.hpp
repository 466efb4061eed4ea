#pragma once

#include <memory>

#include "simweft/bus/blueprint.hpp"
#include "simweft/devs/registry.hpp"

namespace simweft {

/// Reads a simulator of the kind `ode`: its equations, or the `model` and `params` of a registered one.
std::unique_ptr<Blueprint> read_ode(Section& section, InputFiles& files, const Registry& registry);

/// Registers the entries of a scenario's `[models]` that have the kind `ode`.
void read_ode_models(const Setting& models, Registry& registry, Problems& problems);

}  // namespace simweft
