#pragma once

namespace simweft {
class Registry;
}

namespace simweft::radio {

/// Registers the models of radio/ under names such as "radio.Network".
void add_models(Registry& registry);

}  // namespace simweft::radio
