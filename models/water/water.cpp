#include "simweft/models/water.hpp"

#include "simweft/devs/registry.hpp"
#include "simweft/models/water/basin.hpp"

namespace simweft::water {

void add_models(Registry& registry) {
  registry.add<Reservoir>("water.Reservoir",
                          "Stores a catchment's runoff under cover and meets demands from it.");
  registry.add<Pond>("water.Pond", "A reservoir with an open surface, which collects rain and evaporates.");
}

}  // namespace simweft::water
