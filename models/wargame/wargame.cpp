#include "simweft/models/wargame.hpp"

#include "simweft/devs/registry.hpp"
#include "simweft/models/wargame/battle.hpp"

namespace simweft::wargame {

void add_models(Registry& registry) {
  registry.add<Battle>("wargame.Battle", "A land battle between the platoons of an order of battle.");
}

}  // namespace simweft::wargame
