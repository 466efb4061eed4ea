#include "simweft/models/builtin.hpp"

#include "simweft/models/aggregate.hpp"
#include "simweft/models/net.hpp"
#include "simweft/models/radio.hpp"
#include "simweft/models/ship.hpp"
#include "simweft/models/std.hpp"
#include "simweft/models/wargame.hpp"
#include "simweft/models/water.hpp"

namespace simweft {

void add_builtin_models(Registry& registry) {
  aggregate::add_models(registry);
  radio::add_models(registry);
  ship::add_models(registry);
  net::add_models(registry);
  standard::add_models(registry);
  wargame::add_models(registry);
  water::add_models(registry);
}

}  // namespace simweft
