#include "simweft/models/water.hpp"

#include <fmt/format.h>

#include "components.hpp"
#include "simweft/devs/registry.hpp"
#include "simweft/models/water/basin.hpp"

namespace simweft::water {

double checked_amount(double amount, std::string_view port, std::string_view unit) {
  if (!(amount >= 0)) throw Error(fmt::format("`{}` is {} {}, but must not be negative", port, amount, unit));
  return amount;
}

void add_models(Registry& registry) {
  registry.add<Reservoir>("water.Reservoir",
                          "Stores a catchment's runoff under cover and meets demands from it.");
  registry.add<Pond>("water.Pond", "A reservoir with an open surface, which collects rain and evaporates.");
  add_hydraulics(registry);
  add_irrigation(registry);
}

}  // namespace simweft::water
