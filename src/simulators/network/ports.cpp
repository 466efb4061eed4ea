#include <fmt/format.h>

#include <algorithm>

#include "reading.hpp"
#include "simweft/core/units.hpp"

namespace simweft::network {
namespace {

using Reduce = NetworkOutput::Reduce;

/// "type.name" stands for a port, or else for an attribute.
Terminal find_terminal(const std::string& path, std::vector<detail::PortType> ComponentType::* side,
                       const PlanReading& reading) {
  const std::size_t dot = path.find('.');
  if (dot == std::string::npos)
    throw Error("expected components and a port or attribute, as in \"paddy.rain\", but got " +
                in_quotes(path));
  Terminal terminal{reading.population(path.substr(0, dot))};
  const ComponentType& type = *reading.plan.populations[terminal.population].type;
  const std::string name = path.substr(dot + 1);
  std::vector<std::string> names;
  for (const detail::PortType& port : type.*side) {
    if (port.name == name) return {terminal.population, nullptr, static_cast<std::uint32_t>(names.size())};
    names.push_back(port.name);
  }
  terminal.attribute = type.attribute(name);
  if (terminal.attribute != nullptr) return terminal;
  for (const Attribute& attribute : type.attributes) names.push_back(attribute.name);
  throw Error(fmt::format("`{}` has no {} or attribute {}", path.substr(0, dot),
                          side == &ComponentType::inputs ? "input" : "output", in_quotes(name)),
              suggest(name, names, "it has"));
}

/// Narrows a terminal to the component that the key `id` names.
void read_only_id(Section& section, Terminal& terminal, const PlanReading& reading) {
  const Setting* id = section.get("id");
  if (id == nullptr) return;
  reading.problems.attempt(id->at, [&] {
    terminal.only = reading.slot(id_text(id->single));
    if (reading.plan.population_of(terminal.only) == terminal.population) return;
    throw Error(fmt::format("{} is not a `{}`", in_quotes(id_text(id->single)),
                            reading.plan.populations[terminal.population].name));
  });
}

void check_port_name(const Setting& entry, bool is_output, Problems& problems) {
  if (entry.key.empty() || entry.key.find_first_of(".*") != std::string::npos) {
    problems.add(entry.key_at, in_quotes(entry.key) + " cannot be a port's name",
                 "a name is not empty, and has no dot or *");
  } else if (is_output && std::ranges::count(names_of<OwnOutput>(), entry.key) > 0) {
    problems.add(entry.key_at, fmt::format("the network has an output `{}` of its own", entry.key),
                 "choose another name");
  }
}

void check_aggregate(const NetworkOutput& output, const Plan& plan) {
  const Terminal& latest = output.from.back();
  const Type& type = plan.output_type(latest);
  const bool is_port = latest.attribute == nullptr;
  if (output.reduce == Reduce::count && is_port) return;
  if (is_port ? !type.is_number() || type.optional : !latest.attribute->number) {
    throw Error("an aggregate needs numbers, but this is " + to_string(type));
  }
  const std::string unit = plan.output_unit(latest);
  const std::string first = plan.output_unit(output.from.front());
  if (output.reduce == Reduce::count || unit == first) return;
  if (unit.empty() || first.empty()) throw Error("either all numbers of an aggregate have units, or none");
  unit_conversion(unit, first);
}

void read_sources(Section& section, const std::string& key, NetworkOutput& output,
                  const PlanReading& reading) {
  const Plan& plan = reading.plan;
  const bool single = output.reduce == Reduce::none || output.reduce == Reduce::links;
  const std::size_t before = reading.problems.size();
  const std::vector<std::string> sources = section.texts(key);
  if (reading.problems.size() != before) return;
  if (sources.empty() || (single && sources.size() > 1))
    throw Error(fmt::format("`{}` names {}one", key, single ? "" : "at least "));
  for (const std::string& source : sources) {
    if (output.reduce == Reduce::links) {
      output.kind = plan.kind(source);
    } else if (output.reduce == Reduce::components) {
      output.from.push_back({reading.population(source)});
    } else {
      output.from.push_back(find_terminal(source, &ComponentType::outputs, reading));
      if (!single) check_aggregate(output, plan);
    }
  }
}

void read_output(const Setting& entry, PlanReading& reading) {
  // In the order of Reduce.
  const std::vector<std::string> keys{"from", "sum", "mean", "min", "max", "count", "components", "links"};
  Problems& problems = reading.problems;
  Section section(entry, problems);
  const auto is_given = [&](const std::string& key) { return section.get(key) != nullptr; };
  if (std::ranges::count_if(keys, is_given) != 1) {
    return problems.add(entry.at,
                        fmt::format("an output has exactly one of the keys {}", fmt::join(keys, ", ")));
  }
  const auto key = std::ranges::find_if(keys, is_given);
  NetworkOutput output{entry.key, static_cast<Reduce>(key - keys.begin())};
  const std::size_t before = problems.size();
  problems.attempt(section.at(*key), [&] { read_sources(section, *key, output, reading); });
  if (problems.size() != before) return;
  if (output.reduce != Reduce::none || output.from.front().attribute != nullptr)
    output.period = section.period("every").value_or(Duration{});
  if (output.reduce == Reduce::none) {
    Terminal& from = output.from.front();
    read_only_id(section, from, reading);
    output.by_id = section.boolean("by_id").value_or(false);
    if (from.attribute != nullptr && !output.by_id && section.get("id") == nullptr) {
      from.only = reading.plan.first_slot(from.population);
      if (reading.plan.populations[from.population].size() != 1) {
        problems.add(section.at("from"), "several components may have this attribute",
                     "name one with `id`, set by_id = true, or take their `sum` or `mean`");
      }
    }
  }
  section.finish();
  reading.plan.outputs.push_back(std::move(output));
}

}  // namespace

void read_inputs(std::span<const Setting> entries, PlanReading& reading) {
  Problems& problems = reading.problems;
  for (const Setting& entry : entries) {
    check_port_name(entry, false, problems);
    Section section(entry, problems);
    NetworkInput input{entry.key};
    const auto to = section.text("to", Section::Need::required);
    if (!to || !problems.attempt(section.at("to"),
                                 [&] { input.to = find_terminal(*to, &ComponentType::inputs, reading); }))
      continue;
    read_only_id(section, input.to, reading);
    input.by_id = section.boolean("by_id").value_or(false);
    if (input.by_id && input.to.only != no_slot)
      problems.add(section.at("by_id"), "`by_id` does not go with `id`");
    section.finish();
    reading.plan.inputs.push_back(std::move(input));
  }
}

void read_outputs(std::span<const Setting> entries, PlanReading& reading) {
  for (const Setting& entry : entries) {
    check_port_name(entry, true, reading.problems);
    read_output(entry, reading);
  }
}

}  // namespace simweft::network
