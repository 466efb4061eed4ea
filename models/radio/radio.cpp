#include "simweft/models/radio.hpp"

#include "simweft/devs/registry.hpp"
#include "simweft/models/radio/network.hpp"
#include "simweft/models/radio/traffic.hpp"

namespace simweft::radio {

void add_models(Registry& registry) {
  registry.add<Network>("radio.Network",
                        "FM nets that carry voice and data, with a link budget, collisions and retries.");
  registry.add<Traffic>("radio.Traffic", "Stations on a circle that send data to its centre at random.");
}

}  // namespace simweft::radio
