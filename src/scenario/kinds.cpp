#include <fmt/format.h>

#include <algorithm>

#include "plan.hpp"
#include "simweft/simulators/devs.hpp"
#include "simweft/simulators/federation.hpp"
#include "simweft/simulators/fmu.hpp"
#include "simweft/simulators/network.hpp"
#include "simweft/simulators/ode.hpp"
#include "simweft/simulators/process.hpp"
#include "simweft/simulators/table.hpp"

namespace simweft {
namespace {

struct SimulatorKind {
  std::string name;
  std::unique_ptr<const Blueprint> (*read)(Section&, const Reading&);
};

using Read = std::unique_ptr<const Blueprint>;

std::vector<SimulatorKind> simulator_kinds() {
  return {
      {"devs",
       [](Section& keys, const Reading& with) -> Read { return read_devs(keys, with.files, with.registry); }},
      {"federation",
       [](Section& keys, const Reading& with) -> Read { return foreign::read_federation(keys, with.files); }},
      {"fmu", [](Section& keys, const Reading& with) -> Read { return read_fmu(keys, with.files); }},
      {"ode",
       [](Section& keys, const Reading& with) -> Read { return read_ode(keys, with.files, with.registry); }},
      {"network",
       [](Section& keys, const Reading& with) -> Read {
         return read_network(keys, with.files, with.registry);
       }},
      {"process", [](Section& keys, const Reading& with) -> Read { return read_process(keys, with.files); }},
      {"table", [](Section& keys, const Reading& with) -> Read { return read_table(keys, with.files); }},
  };
}

bool is_simulator_name(std::string_view name) {
  const auto reserved = [](unsigned char c) { return c == '.' || c == '*' || c < ' '; };
  return !name.empty() && std::ranges::none_of(name, reserved);
}

}  // namespace

SimulatorPlan read_simulator(const Setting& table, const Reading& reading, Problems& problems) {
  SimulatorPlan plan{.name = table.key, .at = table.key_at};
  const std::vector<SimulatorKind> kinds = simulator_kinds();
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &SimulatorKind::name);

  Section section(table, problems);
  plan.step = section.period("step").value_or(Duration{});
  plan.rank = section.integer("rank", 0);
  plan.interface = formal::read_interface(plan.name, section, reading.classes);
  // Without a kind there is no telling which of the other keys are right.
  const auto kind = section.choice("kind", names, Section::Need::required);
  if (!kind) return plan;
  if (problems.attempt(plan.at, [&] { plan.blueprint = kinds[*kind].read(section, reading); }))
    section.finish();
  if (!is_simulator_name(plan.name)) {
    problems.add(plan.at, fmt::format("{} cannot be a simulator's name", in_quotes(plan.name)),
                 "a name is not empty, and has no dot, * or control character");
    plan.blueprint.reset();
  }
  return plan;
}

const SimulatorPlan* owner_of(std::string_view path, const std::vector<SimulatorPlan>& simulators) {
  const std::string_view name = path.substr(0, path.find('.'));
  const auto found = std::ranges::lower_bound(simulators, name, std::less{}, &SimulatorPlan::name);
  return found != simulators.end() && found->name == name ? &*found : nullptr;
}

}  // namespace simweft
