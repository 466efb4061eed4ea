#include "assembly.hpp"

#include <fmt/format.h>

#include <ranges>

namespace simweft::devs {

using detail::PortType;

void Assembly::add(const std::string& name, std::optional<Prototype> model) {
  positions_[name] = model ? std::optional(plan_.parts.size()) : std::nullopt;
  if (model) plan_.parts.emplace_back(name, std::move(*model));
}

std::optional<Assembly::End> Assembly::find_port(const std::string& path, bool is_input) {
  const std::size_t dot = path.find('.');
  if (dot == std::string::npos) return End{own, 0};
  const std::string part = path.substr(0, dot);
  const std::string port = path.substr(dot + 1);
  std::vector<std::string> known;
  const auto found = positions_.find(part);
  if (found == positions_.end()) {
    for (const auto& [name, position] : positions_) known.push_back(name);
    throw Error(fmt::format("unknown part `{}`", part), suggest(part, known, "parts"));
  }
  if (!found->second) return std::nullopt;
  const detail::ModelType& type = plan_.parts[*found->second].second.type();
  const auto side = std::views::iota(is_input ? 0 : type.inputs,
                                     is_input ? type.inputs : static_cast<std::uint32_t>(type.ports.size()));
  auto& ports = ports_[{&type, is_input}];
  if (ports.empty()) {
    for (const std::uint32_t position : side) ports.emplace(type.ports[position].name, position);
  }
  if (const auto named = ports.find(port); named != ports.end()) return End{*found->second, named->second};
  for (const std::uint32_t position : side) known.push_back(type.ports[position].name);
  throw Error(fmt::format("{} has no {} `{}`", part, is_input ? "input" : "output", port),
              suggest(port, known, is_input ? "its inputs" : "its outputs"));
}

Assembly::End Assembly::own_port(OwnPorts& ports, const std::string& name, const PortType& inner) {
  const auto [entry, is_new] = ports.positions.emplace(name, ports.types.size());
  if (is_new) ports.types.emplace_back(inner).name = name;
  PortType& port = ports.types[entry->second];
  if (*port.payload != *inner.payload || port.type != inner.type) {
    // Only `any` carries each message to and from ports of several types with its unit.
    detail::link_conversion(port, PortType::of<Value>({}));
    port = PortType::of<Value>(name);
    detail::link_conversion(inner, port);
  }
  return {own, entry->second};
}

void Assembly::link(Section& link) {
  const auto from_path = link.text("from", Section::Need::required);
  const auto to_path = link.text("to", Section::Need::required);
  std::optional<End> from;
  std::optional<End> to;
  if (from_path) problems_.attempt(link.at("from"), [&] { from = find_port(*from_path, false); });
  if (to_path) problems_.attempt(link.at("to"), [&] { to = find_port(*to_path, true); });
  if (!from || !to) return;
  try {
    if (from->part == own && to->part == own) {
      throw Error("one end must be a part's port", "write it as \"part.port\"");
    }
    if (from->part == own) {
      from = own_port(inputs_, *from_path, type_of(*to));
    } else if (to->part == own) {
      to = own_port(outputs_, *to_path, type_of(*from));
    } else {
      detail::link_conversion(type_of(*from), type_of(*to));
    }
    plan_.links.emplace_back(*from, *to);
  } catch (const Error& error) {
    problems_.add(link.at("to"),
                  fmt::format("cannot link {} to {}: {}", *from_path, *to_path, error.message()),
                  error.hint());
  }
}

void Assembly::build(detail::Block& block, const void* model, Builder& builder) {
  const Plan& plan = *static_cast<const Plan*>(model);
  std::vector<PartId> ids;
  ids.reserve(plan.parts.size());
  for (const auto& [name, part] : plan.parts) ids.push_back(builder.add(name, part));
  const auto port = [&](End end, std::uint32_t first_own) {
    return end.part == own ? detail::PortId{{block.id, block.node}, first_own + end.port}
                           : detail::PortId{ids[end.part], end.port};
  };
  for (const auto& [from, to] : plan.links) builder.link(port(from, 0), port(to, plan.type.inputs));
}

Prototype Assembly::finish() && {
  detail::ModelType& type = plan_.type;
  type.identity = &typeid(Assembly);
  type.create = build;
  type.inputs = static_cast<std::uint32_t>(inputs_.types.size());
  type.ports = std::move(inputs_.types);
  type.ports.insert(type.ports.end(), outputs_.types.begin(), outputs_.types.end());
  const auto plan = std::make_shared<const Plan>(std::move(plan_));
  return {plan->type, plan};
}

}  // namespace simweft::devs
