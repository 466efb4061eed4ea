#include "simweft/adapter/interface.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simweft::formal {
namespace {

void read_port_and_map(Section& section, Binding& binding) {
  const auto port = section.text("port");
  binding.port = port.value_or(binding.name);
  binding.names_port = port.has_value();
  if (!section.entries("map").empty()) binding.map = *section.get("map");
}

void read_publication(Section& section, Binding& binding) {
  const Class& formal = *binding.formal;
  binding.where = section.text("where").value_or("");
  for (const Attribute& attribute : formal.attributes) {
    const bool computed = formal.resolved && attribute.is_computed();
    const bool described =
        formal.resolved && (attribute.aggregate == "first" || attribute.aggregate == "own");
    const bool mapped = binding.map.find(attribute.name) != nullptr;
    // A field that merely shares its name with a description or a computed attribute must not overwrite it.
    binding.gives.push_back(mapped || !(computed || described));
    binding.must_give.push_back(binding.gives.back() && attribute.initial.is_none() &&
                                !attribute.type.optional);
  }
  if (!formal.is_object() || section.get("attributes") == nullptr) return;
  binding.gives.assign(binding.gives.size(), false);
  for (const std::string& name : section.texts("attributes")) {
    section.problems().attempt(section.at("attributes"),
                               [&] { binding.gives[formal.position(name)] = true; });
  }
  for (std::size_t i = 0; i < binding.gives.size(); ++i) {
    if (binding.map.find(formal.attributes[i].name) != nullptr) binding.gives[i] = true;
  }
  binding.must_give = binding.gives;
}

void read_subscription(Section& section, Binding& binding) {
  const Class& formal = *binding.formal;
  if (formal.name == switch_class && formal.resolved) {
    section.problems().add(section.at("class"), "requests for switches go to the entities alone",
                           "link `entities.switches` to hear of every switch");
  }
  if (formal.is_object()) binding.period = section.duration("period");
  if (formal.is_object() || formal.target) binding.entities = section.texts("entities");
  binding.level = section.text("level").value_or("");
  if (!binding.level.empty() && !formal.resolved) {
    section.problems().add(section.at("level"), fmt::format("`{}` has no levels", formal.name),
                           "`level` is for the class of [entities], and for interactions aimed at entities");
  }
}

template <class Read>
std::vector<Binding> read_bindings(Section& simulator, std::string_view key, const Classes& classes,
                                   Read read) {
  Problems& problems = simulator.problems();
  std::vector<Binding> bindings;
  for (const Setting& entry : simulator.entries(key)) {
    const std::size_t before = problems.size();
    Section section(entry, problems);
    Binding binding{.name = entry.key, .written = entry};
    const auto name = section.text("class", Section::Need::required);
    if (!name || !problems.attempt(section.at("class"), [&] { binding.formal = classes.find(*name); }))
      continue;
    read_port_and_map(section, binding);
    binding.delay = section.duration("delay").value_or(Duration{});
    read(section, binding);
    section.finish();
    if (problems.size() == before) bindings.push_back(std::move(binding));
  }
  return bindings;
}

Binding read_action(const Setting& setting, const Classes& classes, Problems& problems) {
  Binding binding{.name = setting.key, .formal = classes.entities, .written = setting};
  if (setting.form == Setting::Form::single) {
    if (const auto port = read_setting(setting, {Kind::string}, problems)) binding.port = port->text();
    binding.names_port = true;
    return binding;
  }
  Section section(setting, problems);
  read_port_and_map(section, binding);
  section.finish();
  return binding;
}

Ownership read_ownership(const Setting& setting, const Classes& classes, Problems& problems) {
  Section section(setting, problems);
  Ownership owns{.levels = section.texts("levels", Section::Need::required),
                 .entities = section.texts("entities"),
                 .levels_at = section.at("levels"),
                 .entities_at = section.at("entities")};
  for (const std::string& action : names_of<Action>()) {
    const Setting* entry = section.get(action);
    owns.actions.push_back(entry == nullptr ? std::nullopt
                                            : std::optional(read_action(*entry, classes, problems)));
  }
  section.finish();
  return owns;
}

/// A handover relies on an owner's traffic keeping its order, which it does only under one delay.
void refuse_own_delays(const Interface& interface, Problems& problems) {
  const auto refuse = [&](const Binding& binding) {
    if (binding.delay == Duration{}) return;
    problems.add(
        binding.at("delay"),
        "an owner's updates and the interactions aimed at its entities cannot have a delay of their own",
        "they must stay in step with its switches: set `delay` in [entities]");
  };
  for (const Binding& binding : interface.publications) {
    if (binding.formal == interface.owned) refuse(binding);
  }
  for (const Binding& binding : interface.subscriptions) {
    if (!binding.formal->target) continue;
    refuse(binding);
    for (const char* key : {"level", "entities"}) {
      if (binding.written.find(key) == nullptr) continue;
      problems.add(binding.at(key),
                   fmt::format("an owner's subscription to `{}` takes no `{}`", binding.formal->name, key),
                   "an owner gets the interactions for the entities that it holds, at their present level");
    }
  }
}

}  // namespace

const Location& Binding::at(std::string_view key) const {
  const Setting* entry = written.find(key);
  return entry == nullptr ? written.key_at : entry->at;
}

Interface read_interface(std::string simulator, Section& section, const Classes& classes) {
  Interface interface{std::move(simulator), read_bindings(section, "publish", classes, read_publication),
                      read_bindings(section, "subscribe", classes, read_subscription)};
  const Setting* owns = section.get("owns");
  if (owns != nullptr && !classes.has_hierarchy) {
    section.problems().add(owns->key_at, "`owns` needs a hierarchy", "add [entities]");
  } else if (owns != nullptr && classes.entities) {
    interface.owns = read_ownership(*owns, classes, section.problems());
    interface.owned = classes.entities;
    refuse_own_delays(interface, section.problems());
  }
  return interface;
}

}  // namespace simweft::formal
