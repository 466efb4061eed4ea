#include "simweft/network/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "records.hpp"

namespace simweft::network {
namespace {

template <class Named>
const Named* find_named(const std::vector<Named>& list, std::string_view name) {
  const auto found = std::ranges::find(list, name, &Named::name);
  return found == list.end() ? nullptr : &*found;
}

void agree(StoredType& known, const StoredType& declared, std::string_view what, std::string_view kind) {
  if (!declared) return;
  if (!known) known = declared;
  if (*known.identity == *declared.identity && known.type == declared.type) return;
  throw Error(fmt::format("the components disagree about the {} of the links `{}`: {} and {}", what, kind,
                          to_string(known.type), to_string(declared.type)),
              "all that use a kind of link declare it with the same types");
}

Type with_id(const Type& type) { return {Kind::record, {}, {{"id", {Kind::string}}, {"value", type}}}; }

}  // namespace

const Attribute* ComponentType::attribute(std::string_view name) const {
  return find_named(attributes, name);
}
const KindUse* ComponentType::kind(std::string_view name) const { return find_named(kinds, name); }

Type ComponentType::settable() const {
  Type type{Kind::record};
  for (const Attribute& field : attributes) {
    if (type.find(field.name) == nullptr) type.members.push_back({field.name, field.type});
  }
  return type;
}

std::string ComponentType::describe() const {
  std::string text = "a component of a network\n" + simweft::describe(parameters);
  if (const std::string lines = simweft::describe(initial_state); !lines.empty()) {
    text += "attributes" + lines.substr(lines.find(':'));
  }
  if (!kinds.empty()) text += "links:\n";
  for (const KindUse& use : kinds) {
    text += fmt::format("  {}  {}{}{}\n", use.name,
                        !use.directed ? "directed or not" : (*use.directed ? "directed" : "undirected"),
                        use.message ? "; messages: " + to_string(use.message.type) : "",
                        use.end ? "; at each end: " + to_string(use.end.type) : "");
  }
  Ports ports;
  for (const detail::PortType& port : inputs) ports.inputs.push_back({port.name, port.type});
  for (const detail::PortType& port : outputs) ports.outputs.push_back({port.name, port.type});
  return text + simweft::describe(ports);
}

Population::Population(std::string type_name, const ComponentType& component_type)
    : name(std::move(type_name)),
      type(&component_type),
      models(type->model.make_store()),
      states(type->state.make_store()) {}

void Population::add(std::size_t count, const Value& given) {
  if (count == 0) return;
  const std::size_t first = size();
  models->resize(first + count);
  states->resize(first + count);
  set(first, given);
  for (std::size_t index = first + 1; index < first + count; ++index) {
    models->copy(index, *models, first);
    states->copy(index, *states, first);
  }
}

void Population::add_grid(std::uint32_t width, std::uint32_t height, double spacing, const Value& given) {
  add(std::size_t{width} * height, given);
  columns = width;
  positions.reserve(size());
  for (std::uint32_t row = 0; row < height; ++row) {
    for (std::uint32_t column = 0; column < width; ++column)
      positions.push_back({column * spacing, row * spacing});
  }
}

void Population::set(std::size_t index, const Value& given) {
  models->set(index, given);
  states->set(index, given);
}

void Population::validate(std::size_t index) const {
  if (type->validate) type->validate(models->at(index));
}

std::string Population::id(std::uint64_t index) const {
  return index < ids.size() ? ids[index] : fmt::format("{}#{}", name, index);
}

Plan::Plan() { kinds.push_back({std::string(parent_kind)}); }

void Plan::add(Population population) {
  for (const KindUse& use : population.type->kinds) {
    if (find_named(kinds, use.name) == nullptr) kinds.push_back({use.name});
    LinkKind& known = kinds[kind(use.name)];
    if (known.directed && use.directed && known.directed != use.directed) {
      throw Error(fmt::format("the components disagree about whether the links `{}` are directed", use.name));
    }
    if (use.directed) known.directed = use.directed;
    agree(known.message, use.message, "messages", use.name);
    agree(known.end, use.end, "ends", use.name);
  }
  auto slot = static_cast<Slot>(size());
  for (const std::string& id : population.ids) {
    if (!slots_by_id_.emplace(id, slot++).second) throw Error("two components have the id " + in_quotes(id));
  }
  populations.push_back(std::move(population));
}

Slot Plan::first_slot(std::size_t population) const {
  std::size_t slot = 0;
  for (std::size_t i = 0; i < population; ++i) slot += populations[i].size();
  return static_cast<Slot>(slot);
}

std::uint32_t Plan::population_of(Slot slot) const {
  std::uint32_t population = 0;
  for (std::size_t end = populations[0].size(); end <= slot;) end += populations[++population].size();
  return population;
}

std::size_t Plan::kind(std::string_view name) const {
  if (const LinkKind* found = find_named(kinds, name)) return static_cast<std::size_t>(found - kinds.data());
  std::vector<std::string> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), &LinkKind::name);
  throw Error(fmt::format("no component has links of the kind {}", in_quotes(name)),
              suggest(name, names, "kinds"));
}

std::optional<std::pair<std::uint32_t, std::uint64_t>> Plan::locate(const std::string& id) const {
  if (const auto found = slots_by_id_.find(id); found != slots_by_id_.end()) {
    const std::uint32_t population = population_of(found->second);
    return std::pair{population, std::uint64_t{found->second - first_slot(population)}};
  }
  const std::size_t mark = id.rfind('#');
  if (mark == std::string::npos) return std::nullopt;
  const Population* population = find_named(populations, std::string_view(id).substr(0, mark));
  std::uint64_t number = 0;
  std::from_chars(id.data() + mark + 1, id.data() + id.size(), number);
  if (population == nullptr || population->id(number) != id) return std::nullopt;
  return std::pair{static_cast<std::uint32_t>(population - populations.data()), number};
}

const Type& Plan::input_type(const Terminal& terminal) const {
  if (terminal.attribute != nullptr) return terminal.attribute->type;
  return populations[terminal.population].type->inputs[terminal.port].type;
}

const Type& Plan::output_type(const Terminal& terminal) const {
  if (terminal.attribute != nullptr) return terminal.attribute->type;
  return populations[terminal.population].type->outputs[terminal.port].type;
}

std::string Plan::output_unit(const Terminal& terminal) const {
  const Type& type = output_type(terminal);
  return type.kind == Kind::duration ? "s" : type.unit;
}

Ports Plan::ports() const {
  using Reduce = NetworkOutput::Reduce;
  Ports result;
  for (const NetworkInput& input : inputs) {
    result.inputs.push_back({input.name, input.by_id ? with_id(input_type(input.to)) : input_type(input.to)});
  }
  for (const NetworkOutput& output : outputs) {
    Type type{Kind::integer};
    if (output.reduce == Reduce::none) {
      type = output_type(output.from.front());
      if (output.by_id) type = with_id(type);
    } else if (output.reduce < Reduce::count) {
      type = {Kind::real, output_unit(output.from.front())};
    }
    result.outputs.push_back({output.name, std::move(type)});
  }
  const std::array own{Type{Kind::integer}, type_of<LineageRecord>(), type_of<LinkRecord>(),
                       type_of<AttributeRecord>()};
  for (std::size_t i = 0; i < (history ? own.size() : 1); ++i)
    result.outputs.push_back({names_of<OwnOutput>()[i], own[i]});
  return result;
}

}  // namespace simweft::network
