#pragma once

namespace simweft {
class Registry;
}

namespace simweft::ship {

/// Registers the models of ship/ under names such as "ship.Vessel".
void add_models(Registry& registry);

}  // namespace simweft::ship
