#include "description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>

#include "simweft/core/error.hpp"
#include "simweft/core/units.hpp"

namespace simweft::fmu {
namespace {

constexpr std::size_t most_dimensions = 32;
constexpr std::size_t most_indicators = 1'000'000;

using Node = pugi::xml_node;
using Named = std::map<std::string_view, Node>;

Named by_name(Node parent) {
  Named nodes;
  for (const Node node : parent.children()) nodes.emplace(node.attribute("name").value(), node);
  return nodes;
}

Node look_up(const Named& nodes, std::string_view name) {
  const auto found = nodes.find(name);
  return found == nodes.end() ? Node() : found->second;
}

std::optional<double> number_of(pugi::xml_attribute attribute) {
  return attribute ? std::optional(attribute.as_double()) : std::nullopt;
}

/// A <BaseUnit> as a product of SI units. A difference of two values takes no offset.
std::string spelt_out(Node base, bool difference) {
  const double factor = base.attribute("factor").as_double(1);
  std::vector<std::string> parts;
  if (factor != 1) parts.push_back(fmt::to_string(factor));
  for (const char* symbol : {"kg", "m", "s", "A", "K", "mol", "cd", "rad"}) {
    const int power = base.attribute(symbol).as_int();
    if (power != 0) parts.push_back(power == 1 ? symbol : fmt::format("{}^{}", symbol, power));
  }
  const std::string product = parts.empty() ? "1" : fmt::to_string(fmt::join(parts, " "));
  const double offset = difference ? 0 : base.attribute("offset").as_double();
  return offset == 0 ? product : fmt::format("({}) @ {}", product, offset / factor);
}

bool are_one_unit(std::string_view a, std::string_view b) {
  try {
    const UnitConversion convert = unit_conversion(a, b);
    return std::abs(convert(0)) < 1e-3 && std::abs(convert(1) - convert(0) - 1) < 1e-5;
  } catch (const Error&) {
    return false;
  }
}

bool is_known_unit(std::string_view unit) {
  try {
    check_unit(unit);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// An exporter names its units as it likes, so a name is trusted only as far as its definition agrees.
std::string resolve_unit(const std::string& name, Node base, bool difference) {
  if (!base.first_attribute()) {
    if (difference && are_one_unit(name, "degC")) return "K";
    return is_known_unit(name) ? name : "";
  }
  const std::string definition = spelt_out(base, difference);
  return are_one_unit(name, definition) ? name : definition;
}

class VariableReader {
 public:
  VariableReader(Node root, int version)
      : version_(version),
        types_(by_name(root.child("TypeDefinitions"))),
        units_(by_name(root.child("UnitDefinitions"))) {}

  Variable read(Node node) {
    Variable variable{.name = node.attribute("name").value(),
                      .reference = node.attribute("valueReference").as_uint(),
                      .causality = node.attribute("causality").as_string("local"),
                      .description = node.attribute("description").value()};
    if (variable.name.empty() || !node.attribute("valueReference")) {
      throw Error(fmt::format("the variable {} lacks a name or a valueReference", in_quotes(variable.name)));
    }
    read_type(variable, version_ == 2 ? node.first_child() : node);
    const bool real = variable.scalar <= Scalar::float64;
    const bool parameter = variable.causality == "parameter" || variable.is_structural();
    variable.variability = node.attribute("variability")
                               .as_string(parameter ? "fixed"
                                          : real    ? "continuous"
                                                    : "discrete");
    const std::string_view initial = node.attribute("initial").value();
    variable.takes_start =
        variable.variability != "constant" &&
        (parameter || variable.causality == "input" || initial == "exact" || initial == "approx");
    for (const Node axis : node.children("Dimension")) {
      const pugi::xml_attribute reference = axis.attribute("valueReference");
      variable.dimensions.push_back({axis.attribute("start").as_ullong(),
                                     reference ? std::optional(reference.as_uint()) : std::nullopt});
    }
    if (variable.dimensions.size() > most_dimensions) {
      throw Error(
          fmt::format("`{}` has more than the limit of {} dimensions", variable.name, most_dimensions));
    }
    return variable;
  }

 private:
  void read_type(Variable& variable, Node node) {
    const std::string_view element = node.name();
    const auto scalar = std::ranges::find(scalar_names, element == "Real"      ? "Float64"
                                                        : element == "Integer" ? "Int32"
                                                                               : element);
    if (scalar == scalar_names.end()) {
      throw Error(fmt::format("the variable {} has the unknown type {}", in_quotes(variable.name),
                              in_quotes(element)));
    }
    variable.scalar = static_cast<Scalar>(scalar - scalar_names.begin());

    Node declared = look_up(types_, node.attribute("declaredType").value());
    if (version_ == 2) declared = declared.first_child();
    const auto attribute = [&](const char* key) {
      return node.attribute(key) ? node.attribute(key) : declared.attribute(key);
    };
    variable.least = number_of(attribute("min"));
    variable.greatest = number_of(attribute("max"));
    variable.start = node.attribute("start").as_string(node.child("Start").attribute("value").value());
    variable.unit = unit(attribute("unit").value(), attribute("relativeQuantity").as_bool());
    for (const Node item : declared.children("Item")) {
      variable.items.push_back({item.attribute("name").value(), item.attribute("value").as_llong()});
    }
  }

  std::string unit(const std::string& name, bool difference) {
    if (name.empty()) return name;
    const auto [entry, fresh] = resolved_.try_emplace({name, difference});
    if (fresh) entry->second = resolve_unit(name, look_up(units_, name).child("BaseUnit"), difference);
    return entry->second;
  }

  int version_;
  Named types_;
  Named units_;
  std::map<std::pair<std::string, bool>, std::string> resolved_;
};

std::optional<Abilities> read_abilities(Node node, int version) {
  if (!node) return std::nullopt;
  const auto flag = [&](const char* key) { return node.attribute(key).as_bool(); };
  return Abilities{.identifier = node.attribute("modelIdentifier").value(),
                   .once_per_process = flag("canBeInstantiatedOnlyOncePerProcess"),
                   .saves_state = version == 2 ? flag("canGetAndSetFMUstate") && flag("canSerializeFMUstate")
                                               : flag("canGetAndSetFMUState") && flag("canSerializeFMUState"),
                   .varies_step = flag("canHandleVariableCommunicationStepSize"),
                   .has_event_mode = flag("hasEventMode"),
                   .returns_early = flag("mightReturnEarlyFromDoStep"),
                   .needs_completed_step = version == 2 ? !flag("completedIntegratorStepNotNeeded")
                                                        : flag("needsCompletedIntegratorStep")};
}

}  // namespace

Description::Description(std::string_view xml) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size()); !result) {
    const auto line = std::ranges::count(xml.substr(0, static_cast<std::size_t>(result.offset)), '\n') + 1;
    throw Error(fmt::format("the FMU's {} is not valid XML: line {}: {}", description_file, line,
                            result.description()));
  }
  const Node root = document.child("fmiModelDescription");
  const std::string_view edition = root.attribute("fmiVersion").value();
  if (!edition.starts_with("2.") && !edition.starts_with("3.")) {
    throw Error(fmt::format("the FMI version {} is not supported", in_quotes(edition)),
                "export it for FMI 2 or FMI 3");
  }
  version = edition.front() - '0';
  name = root.attribute("modelName").value();
  summary = root.attribute("description").value();
  tool = root.attribute("generationTool").value();
  token = root.attribute(version == 2 ? "guid" : "instantiationToken").value();
  interfaces = {read_abilities(root.child("CoSimulation"), version),
                read_abilities(root.child("ModelExchange"), version)};
  has_scheduled_execution = !root.child("ScheduledExecution").empty();

  const Node experiment = root.child("DefaultExperiment");
  step = number_of(experiment.attribute("stepSize"));
  stop = number_of(experiment.attribute("stopTime"));
  tolerance = number_of(experiment.attribute("tolerance"));
  const auto derivatives = root.child("ModelStructure").child("Derivatives").children("Unknown");
  states = static_cast<std::size_t>(std::distance(derivatives.begin(), derivatives.end()));
  indicators = root.attribute("numberOfEventIndicators").as_uint();
  if (indicators > most_indicators)
    throw Error(fmt::format("the FMU has more than the limit of {} event indicators", most_indicators));

  VariableReader reader(root, version);
  for (const Node node : root.child("ModelVariables").children()) {
    for (const Node alias : node.children("Alias"))
      positions.emplace(alias.attribute("name").value(), variables.size());
    variables.push_back(reader.read(node));
    if (!positions.emplace(variables.back().name, variables.size() - 1).second) {
      throw Error(fmt::format("the FMU has two variables named {}", in_quotes(variables.back().name)));
    }
  }
}

}  // namespace simweft::fmu
