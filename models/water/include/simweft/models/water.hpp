#pragma once

namespace simweft {
class Registry;
}

namespace simweft::water {

/// Registers the models of water/ under names such as "water.Reservoir".
void add_models(Registry& registry);

}  // namespace simweft::water
