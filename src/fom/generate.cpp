#include "simweft/fom/generate.hpp"

#include <fmt/format.h>

#include <cctype>

#include "simweft/core/encoding.hpp"
#include "simweft/core/text.hpp"

namespace simweft::fom {
namespace {

std::string declare(Fom& fom, const Type& type);

/// Names a data type by what it holds, so that equal types are declared once, whatever the order.
std::string add_type(Fom& fom, const std::string& stem, DataType type) {
  std::string content = type.base + '\n' + type.units;
  for (const auto& enumerator : type.enumerators) content += '\n' + enumerator.name;
  for (const auto& part : type.parts) content += '\n' + part.name + ' ' + part.data_type;
  std::string name = stem.starts_with("Simweft") ? stem : stem + "_" + to_hex(hash_bytes(content));
  type.name = name;
  fom.data_types.try_emplace(name, std::move(type));
  return name;
}

std::string declare_number(Fom& fom, const std::string& stem, const std::string& representation,
                           const std::string& unit) {
  return add_type(fom, unit.empty() ? "Simweft" + stem : stem,
                  {.form = DataType::Form::simple, .base = representation, .units = unit});
}

std::string declare_array(Fom& fom, const std::string& stem, const std::string& element,
                          const std::string& cardinality) {
  return add_type(fom, stem, {{}, DataType::Form::array, element, "HLAvariableArray", cardinality});
}

std::string declare_names(Fom& fom, const Type& type) {
  DataType names{.form = DataType::Form::enumerated, .base = "HLAinteger32BE"};
  for (const Member& member : type.members)
    names.enumerators.push_back({identifier(member.name), {std::ssize(names.enumerators)}});
  return add_type(fom, "Enumeration", std::move(names));
}

std::string declare_composite(Fom& fom, const Type& type) {
  const bool variant = type.kind == Kind::variant;
  DataType composite{.form = variant ? DataType::Form::variant : DataType::Form::record,
                     .base = variant ? declare_names(fom, type) : "",
                     .encoding = variant ? "HLAvariantRecord" : "HLAfixedRecord"};
  for (const Member& member : type.members) {
    const std::string name = identifier(member.name);
    composite.parts.push_back({name, declare(fom, member.type), variant ? name : ""});
  }
  return add_type(fom, variant ? "Variant" : "Record", std::move(composite));
}

std::string declare(Fom& fom, const Type& type) {
  if (type.optional && !type.is_any()) {
    Type present = type;
    present.optional = false;
    return declare_array(fom, "Optional", declare(fom, present), "[0..1]");
  }
  switch (type.kind) {
    case Kind::none:
      return declare_array(fom, "SimweftAny", "HLAbyte", "Dynamic");
    case Kind::boolean:
      return "HLAboolean";
    case Kind::integer:
      return declare_number(fom, "Integer", "HLAinteger64BE", type.unit);
    case Kind::unsigned_integer:
      return declare_number(
          fom, "Unsigned",
          add_type(fom, "SimweftUnsigned64BE", {.encoding = "64-bit unsigned integer", .bits = 64}),
          type.unit);
    case Kind::real:
      return declare_number(fom, "Float", "HLAfloat64BE", type.unit);
    case Kind::duration:
      return declare_number(fom, "SimweftDuration", "HLAinteger64BE", "ns");
    case Kind::string:
      return "HLAunicodeString";
    case Kind::bytes:
      return "HLAopaqueData";
    case Kind::enumeration:
      return declare_names(fom, type);
    case Kind::list:
      return declare_array(fom, "List", declare(fom, type.members.front().type), "Dynamic");
    default:
      return declare_composite(fom, type);
  }
}

void add_formal_class(Fom& fom, const formal::Class& formal) {
  std::vector<Member> attributes;
  attributes.reserve(formal.attributes.size());
  for (const formal::Attribute& attribute : formal.attributes)
    attributes.push_back({attribute.name, attribute.type});
  if (formal.is_object() && formal.resolved) {
    const Type view = formal::view_type(formal);
    for (const char* name : {"parent", "level", "period", "owner"}) attributes.push_back(*view.find(name));
  }
  add_class(fom, formal_class(formal), attributes,
            formal.is_object() ? "Formal data of the scenario. An instance's name starts with its id."
                               : "Formal data of the scenario.");
}

void add_switch_classes(Fom& fom) {
  const Member request{"request", {Kind::integer}};
  add_class(fom, std::string(switch_request),
            std::vector<Member>{request,
                                {"entity", {Kind::string}},
                                {"level", {.kind = Kind::string, .optional = true}},
                                {"period", {.kind = Kind::duration, .optional = true}}},
            "Asks for an entity to change its level, its period, or both. The asker numbers its requests.");
  add_class(fom, std::string(switch_response),
            std::vector<Member>{request, {"accepted", {Kind::boolean}}, {"reason", {Kind::string}}},
            "Answers the request of that number.");
}

}  // namespace

std::string identifier(std::string_view text) {
  const std::string start = plain_name(text.substr(0, 3));
  const bool reserved = text.empty() || is_digit(text[0]) || text[0] == '.' || start == "hla" ||
                        start == "na" || text == "Simweft";
  std::string name = text.empty() ? "_x_" : "";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    const bool allowed =
        c < 0x80 && (std::isalnum(c) != 0 || c == '.' || (c == '_' && !text.substr(i).starts_with("_x")));
    name += !allowed || (i == 0 && reserved) ? fmt::format("_x{:02X}_", c)
                                             : std::string(1, c == '.' ? '-' : text[i]);
  }
  return name;
}

const Class& add_class(Fom& fom, const std::string& name, std::span<const Member> attributes,
                       std::string semantics, Order order) {
  for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
    fom.classes[name.substr(0, dot)].name = name.substr(0, dot);
  Class added{name, {}, order, std::move(semantics)};
  for (const auto& [attribute, type] : attributes) {
    added.attributes.push_back({identifier(attribute), declare(fom, type), order, to_string(type), type});
  }
  return fom.classes[name] = std::move(added);
}

std::string port_class(const CouplingScheme& scheme, Endpoint from) {
  return fmt::format("{}.Simweft.Port.{}.{}", interaction_root,
                     identifier(scheme.participants()[from.simulator].name),
                     identifier(scheme.output_port(from).name));
}

std::string formal_class(const formal::Class& formal) {
  return fmt::format("{}.{}", formal.is_object() ? object_root : interaction_root, identifier(formal.name));
}

Fom generate(const CouplingScheme& scheme, const formal::Classes& classes) {
  Fom fom;
  fom.name = "Simweft";
  for (const Link& link : scheme.links()) {
    const std::string name = port_class(scheme, link.from);
    if (fom.classes.contains(name)) continue;
    add_class(fom, name, std::vector<Member>{{"value", scheme.output_port(link.from).type}},
              fmt::format("A message from the port {}.", scheme.output_path(link.from)));
  }
  for (const auto& formal : classes.all) add_formal_class(fom, *formal);
  if (classes.has_hierarchy) add_switch_classes(fom);
  return fom;
}

}  // namespace simweft::fom
