#include <algorithm>

#include "plan.hpp"
#include "simweft/adapter/adapter.hpp"
#include "simweft/resolution/entities.hpp"

namespace simweft {
namespace {

std::vector<formal::Interface> interfaces_of(const SystemPlan& plan) {
  std::vector<formal::Interface> interfaces;
  for (const SimulatorPlan& simulator : plan.simulators) {
    if (!simulator.interface.empty()) interfaces.push_back(simulator.interface);
  }
  return interfaces;
}

}  // namespace

void read_formal_data(Section& root, const formal::Classes& classes, SystemPlan& plan, InputFiles& files) {
  const std::vector<formal::Interface> interfaces = interfaces_of(plan);
  formal::check_coverage(interfaces, root.problems());
  auto entities = resolution::read_entities(root, classes, interfaces, files);
  if (!classes.has_hierarchy) return;

  const std::string name(resolution::simulator_name);
  const auto place = std::ranges::lower_bound(plan.simulators, name, {}, &SimulatorPlan::name);
  if (place != plan.simulators.end() && place->name == name) {
    root.problems().add(place->at, "the name `entities` belongs to the hierarchy",
                        "give this simulator another name");
    place->blueprint.reset();
    return;
  }
  plan.simulators.insert(place, {.name = name, .at = root.at(name), .blueprint = std::move(entities)});
}

void link_formal_data(const SystemPlan& plan, CouplingScheme& scheme) {
  formal::link_bindings(scheme, interfaces_of(plan));
  for (const SimulatorPlan& simulator : plan.simulators) {
    if (const auto* entities = dynamic_cast<const resolution::EntitiesBlueprint*>(simulator.blueprint.get()))
      entities->link(scheme);
  }
}

}  // namespace simweft
