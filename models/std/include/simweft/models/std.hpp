#pragma once

namespace simweft {

class Registry;

namespace standard {

/// Registers the models of simweft/models/std/ as `std.*`, carrying messages of any type.
void add_models(Registry& registry);

}  // namespace standard
}  // namespace simweft
