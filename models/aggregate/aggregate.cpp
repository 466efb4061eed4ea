#include "simweft/models/aggregate.hpp"

#include "simweft/devs/registry.hpp"
#include "simweft/models/aggregate/theatre.hpp"

namespace simweft::aggregate {

void add_models(Registry& registry) {
  registry.add<Theatre>("aggregate.Theatre",
                        "Formations as points that march, and fight by Lanchester's law.");
}

}  // namespace simweft::aggregate
