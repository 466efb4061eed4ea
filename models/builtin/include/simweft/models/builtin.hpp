#pragma once

namespace simweft {

class Registry;

/// Registers every model that comes with the product.
void add_builtin_models(Registry& registry);

}  // namespace simweft
