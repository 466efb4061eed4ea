#include "simweft/models/builtin.hpp"

#include "simweft/models/std.hpp"
#include "simweft/models/water.hpp"

namespace simweft {

void add_builtin_models(Registry& registry) {
  standard::add_models(registry);
  water::add_models(registry);
}

}  // namespace simweft
