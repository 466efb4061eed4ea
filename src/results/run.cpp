#include "simweft/results/run.hpp"

#include <algorithm>
#include <fstream>

#include "simweft/core/encoding.hpp"

namespace simweft {
namespace {

std::string hash_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16, '\0');
  std::uint64_t hash = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    hash = hash_bytes({block.data(), static_cast<std::size_t>(file.gcount())}, hash);
  }
  if (!file.eof()) throw Error("cannot read " + in_quotes(path));
  return to_hex(hash);
}

/// The units of a type and of the fields in it, by their paths with a dot before each name.
void add_units(const Type& type, const std::string& path, std::vector<Field>& units) {
  if (type.kind == Kind::duration || !type.unit.empty())
    units.push_back({path, type.kind == Kind::duration ? "s" : type.unit});
  if (type.kind == Kind::list) add_units(type.members.front().type, path, units);
  if (type.kind != Kind::record) return;
  for (const Member& member : type.members) add_units(member.type, path + "." + member.name, units);
}

Value describe_ports(const std::vector<Port>& ports) {
  std::vector<Value> described;
  described.reserve(ports.size());
  for (const Port& port : ports) {
    std::vector<Field> units;
    add_units(port.type, {}, units);
    const bool has_own = !units.empty() && units.front().name.empty();
    described.push_back(Value::record({{"name", port.name},
                                       {"type", to_string(port.type)},
                                       {"unit", has_own ? units.front().value : ""},
                                       {"units", Value::record(units)}}));
  }
  return Value::list(std::move(described));
}

std::string text_unless_zero(Duration span) { return span == Duration{} ? "" : to_string(span); }

}  // namespace

std::vector<InputHash> hash_files(std::span<const std::string> paths) {
  std::vector<InputHash> hashes;
  for (const std::string& path : paths) {
    if (std::ranges::count(hashes, path, &InputHash::path) == 0) hashes.push_back({path, hash_file(path)});
  }
  return hashes;
}

PortUnits port_units(const Provenance& provenance) {
  PortUnits units;
  if (provenance.coupling.is_none()) return units;
  for (const Value& simulator : provenance.coupling.at("simulators").items()) {
    for (const Value& port : simulator.at("outputs").items()) {
      const std::string path = simulator.at("name").text() + "." + port.at("name").text();
      for (const Field& unit : port.at("units").fields()) units[path + unit.name] = unit.value.text();
    }
  }
  return units;
}

Value describe_coupling(const CouplingScheme& scheme) {
  const std::vector<Participant>& participants = scheme.participants();
  std::vector<Value> simulators;
  for (const Participant& participant : participants) {
    if (participant.hidden) continue;
    const Ports& ports = participant.simulator->ports();
    simulators.push_back(Value::record({{"name", participant.name},
                                        {"step", text_unless_zero(participant.step)},
                                        {"inputs", describe_ports(ports.inputs)},
                                        {"outputs", describe_ports(ports.outputs)}}));
  }

  std::vector<const Link*> feeds(participants.size());
  for (const Link& link : scheme.links()) feeds[link.to.simulator] = &link;
  std::vector<Value> links;
  for (const Link& link : scheme.links()) {
    if (participants[link.to.simulator].hidden) continue;
    Endpoint from = link.from;
    Duration delay = link.delay;
    while (participants[from.simulator].hidden && feeds[from.simulator] != nullptr) {
      delay += feeds[from.simulator]->delay;
      from = feeds[from.simulator]->from;
    }
    links.push_back(Value::record({{"from", participants[from.simulator].name},
                                   {"output", scheme.output_port(from).name},
                                   {"to", participants[link.to.simulator].name},
                                   {"input", scheme.input_port(link.to).name},
                                   {"delay", text_unless_zero(delay)}}));
  }
  return Value::record(
      {{"simulators", Value::list(std::move(simulators))}, {"links", Value::list(std::move(links))}});
}

}  // namespace simweft
