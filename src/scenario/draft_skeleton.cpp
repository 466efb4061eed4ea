#include <fmt/format.h>

#include <algorithm>

#include "declaration.hpp"
#include "simweft/adapter/interface.hpp"
#include "simweft/core/json.hpp"
#include "simweft/scenario/drafts.hpp"

namespace simweft {
namespace {

constexpr std::string_view skeleton_text =
    R"python("""A simulator in Simweft's process protocol, with the ports that its scenario expects."""

import json
import sys

INPUTS = {{
{0}}}
OUTPUTS = {{
{1}}}


class Model:
    def __init__(self, params, seed):
        self.params = params
        self.seed = seed
        self.next = None  # The time of its next event in nanoseconds, or None.

    def event(self, time):
        """Its own event is due. Returns what it sends, as [port, value] pairs, and sets self.next."""
        self.next = None
        return []

    def receive(self, time, port, value):
        """Takes one input. Returns what it sends in reply.{2}"""
        return []


for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "init":
        model = Model(request["params"], request["seed"])
        reply = {{"inputs": INPUTS, "outputs": OUTPUTS}}
    elif request["op"] == "grant":
        reply = {{"y": model.event(request["t"])}}
    elif request["op"] == "input":
        reply = {{"y": [sent for port, value in request["x"] for sent in model.receive(request["t"], port, value)]}}
    else:
        break
    print(json.dumps(reply | {{"next": model.next}}), flush=True)
)python";

/// The model's record, if the map only renames fields of `formal`. For any other map it is `any`.
Type model_record(const Type& formal, const Setting& map, bool publishing) {
  Type renamed = formal;
  for (const Setting& line : map.children) {
    if (line.single.kind() != Kind::string) return {};
    const std::string& own = publishing ? line.single.text() : line.key;
    const Member* member = formal.find(publishing ? line.key : line.single.text());
    if (member == nullptr || own.find_first_of(" .+-*/^<>=!&|?:(),") != std::string::npos) return {};
    std::erase_if(renamed.members, [&](const Member& each) {
      return each.name == own ||
             (each.name == member->name && map.find(each.name) == (publishing ? &line : nullptr));
    });
    renamed.members.push_back({own, member->type});
  }
  return renamed;
}

/// What a publication must give, or maps.
Type published_fields(const formal::Binding& binding) {
  Type type = formal::update_type(*binding.formal);
  const std::size_t first = type.members.size() - binding.gives.size();
  Type given{Kind::record};
  for (std::size_t i = 0; i < type.members.size(); ++i) {
    const bool gives = i < first ? i == formal::update_field::id : binding.gives[i - first];
    if (gives || binding.map.find(type.members[i].name) != nullptr) given.members.push_back(type.members[i]);
  }
  return given;
}

void add_port(std::vector<Port>& ports, const std::string& name, Type type) {
  const auto known = std::ranges::find(ports, name, &Port::name);
  if (known == ports.end()) {
    ports.push_back({name, std::move(type)});
  } else if (known->type != type && !type.is_any()) {
    known->type = {};
  }
}

/// Adds the simulator's outputs that the measures name. Names with a further dot are the adapter's.
void add_measured(const Setting& measures, const std::string& simulator, std::vector<Port>& outputs) {
  for (const Setting& measure : measures.children) {
    for (const Setting& key : measure.children) {
      if (key.single.kind() != Kind::string || !key.single.text().starts_with(simulator + ".")) continue;
      const std::string port = key.single.text().substr(simulator.size() + 1);
      if (port.find_first_of(" .+-*/^<>=!&|?:(),") == std::string::npos) add_port(outputs, port, {});
    }
  }
}

Ports expected_ports(const formal::Interface& interface, const Setting* links) {
  Ports ports;
  for (const formal::Binding& binding : interface.publications) {
    add_port(ports.outputs, binding.port,
             binding.where.empty() ? model_record(published_fields(binding), binding.map, true) : Type{});
  }
  for (const formal::Binding& binding : interface.subscriptions) {
    add_port(ports.inputs, binding.port,
             model_record(formal::view_type(*binding.formal), binding.map, false));
  }
  for (std::size_t action = 0; interface.owns && action < interface.owns->actions.size(); ++action) {
    if (const auto& binding = interface.owns->actions[action]) {
      add_port(ports.inputs, binding->port,
               model_record(formal::switch_message_type(*interface.owned), binding->map, false));
    }
  }
  for (const Setting& link : links == nullptr ? std::span<const Setting>() : links->children) {
    for (const auto& [key, side] : {std::pair{"from", &ports.outputs}, {"to", &ports.inputs}}) {
      const Setting* end = link.find(key);
      if (end == nullptr || end->single.kind() != Kind::string ||
          !end->single.text().starts_with(interface.simulator + "."))
        continue;
      add_port(*side, end->single.text().substr(interface.simulator.size() + 1), {});
    }
  }
  return ports;
}

/// JSON that holds only strings is Python too.
std::string python_entries(const std::vector<Port>& ports) {
  std::string text;
  for (const auto& [name, type] : ports) {
    if (type.kind != Kind::record) {
      text += fmt::format("    {}: {},\n", to_json(name), to_json(declaration_of(type)));
      continue;
    }
    text += fmt::format("    {}: {{\n        \"type\": \"record\",\n        \"fields\": {{\n", to_json(name));
    for (const Member& field : type.members)
      text += fmt::format("            {}: {},\n", to_json(field.name), to_json(declaration_of(field.type)));
    text += "        },\n    },\n";
  }
  return text;
}

}  // namespace

std::vector<Skeleton> draft_skeletons(const Setting& settings) {
  Problems problems;
  Section root(settings, problems);
  const formal::Classes classes = formal::read_classes(root);
  std::vector<Skeleton> skeletons;
  for (const Setting& table : root.entries("simulators")) {
    Section section(table, problems);
    if (section.text("kind") != "process") continue;
    const std::vector<std::string> command = section.texts("command");
    const auto script =
        std::ranges::find_if(command, [](const std::string& word) { return word.ends_with(".py"); });
    if (script == command.end()) continue;
    const formal::Interface interface = formal::read_interface(table.key, section, classes);
    Ports ports = expected_ports(interface, settings.find("links"));
    if (const Setting* measures = settings.find("measures"))
      add_measured(*measures, table.key, ports.outputs);
    skeletons.push_back(
        {*script, fmt::format(skeleton_text, python_entries(ports.inputs), python_entries(ports.outputs),
                              interface.owns ? " The reply to a release is the entity's last state." : "")});
  }
  problems.throw_if_any();
  return skeletons;
}

}  // namespace simweft
