#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "characters.hpp"
#include "simweft/fom/model.hpp"

namespace simweft::fom {
namespace {

using Elements = std::initializer_list<std::pair<const char*, std::string>>;

/// Appends an element for each text that is not empty. XML cannot hold control characters.
pugi::xml_node fill(pugi::xml_node node, Elements elements) {
  for (const auto& [name, text] : elements) {
    std::string clean = from_octets(text);
    std::ranges::replace_if(clean, [](unsigned char c) { return c < ' '; }, ' ');
    if (!clean.empty()) node.append_child(name).text() = clean.c_str();
  }
  return node;
}

pugi::xml_node append(pugi::xml_node parent, const char* name, Elements elements) {
  return fill(parent.append_child(name), elements);
}

std::string order_name(Order order) { return order == Order::receive ? "Receive" : "TimeStamp"; }

void write_class(const Fom& fom, const Class& written, pugi::xml_node parent) {
  pugi::xml_node node = append(parent, written.is_object() ? "objectClass" : "interactionClass",
                               {{"name", written.name.substr(written.name.rfind('.') + 1)},
                                {"sharing", written.semantics.empty() ? "Neither" : "PublishSubscribe"}});
  if (!written.is_object())
    fill(node, {{"transportation", "HLAreliable"}, {"order", order_name(written.order)}});
  fill(node, {{"semantics", written.semantics}});
  if (written.name == object_root) {
    append(node, "attribute",
           {{"name", "HLAprivilegeToDeleteObject"},
            {"dataType", "HLAtoken"},
            {"updateType", "Static"},
            {"updateCondition", "NA"},
            {"ownership", "DivestAcquire"},
            {"sharing", "PublishSubscribe"},
            {"transportation", "HLAreliable"},
            {"order", "TimeStamp"}});
  }
  for (const Attribute& attribute : written.attributes) {
    const pugi::xml_node entry = append(node, written.is_object() ? "attribute" : "parameter",
                                        {{"name", attribute.name}, {"dataType", attribute.data_type}});
    if (written.is_object()) {
      fill(entry, {{"updateType", "Conditional"},
                   {"updateCondition", "On change"},
                   {"ownership", "NoTransfer"},
                   {"sharing", "PublishSubscribe"},
                   {"transportation", "HLAreliable"},
                   {"order", order_name(attribute.order)}});
    }
    fill(entry, {{"semantics", attribute.semantics}});
  }
  const std::string prefix = written.name + ".";
  for (auto below = fom.classes.lower_bound(prefix);
       below != fom.classes.end() && below->first.starts_with(prefix); ++below) {
    if (below->first.find('.', prefix.size()) == std::string::npos) write_class(fom, below->second, node);
  }
}

void write_data_type(const DataType& type, pugi::xml_node node) {
  const std::string meaning = type.encoding.empty() ? "As in IEEE 1516.2" : type.encoding;
  switch (type.form) {
    case DataType::Form::basic:
      fill(node, {{"size", std::to_string(type.bits)},
                  {"interpretation", meaning},
                  {"endian", type.little_endian ? "Little" : "Big"},
                  {"encoding", meaning}});
      break;
    case DataType::Form::simple:
      fill(node, {{"representation", type.base},
                  {"units", type.units.empty() ? "NA" : type.units},
                  {"resolution", "NA"},
                  {"accuracy", "NA"}});
      break;
    case DataType::Form::enumerated:
      fill(node, {{"representation", type.base}});
      for (const auto& [name, values] : type.enumerators)
        append(node, "enumerator", {{"name", name}, {"value", std::to_string(values.front())}});
      break;
    case DataType::Form::array:
      fill(node, {{"dataType", type.base}, {"cardinality", type.cardinality}, {"encoding", type.encoding}});
      break;
    case DataType::Form::record:
      fill(node, {{"encoding", type.encoding}});
      for (const DataType::Part& part : type.parts)
        append(node, "field", {{"name", part.name}, {"dataType", part.data_type}});
      break;
    case DataType::Form::variant:
      fill(node, {{"discriminant", "alternative"}, {"dataType", type.base}});
      for (const DataType::Part& part : type.parts)
        append(node, "alternative",
               {{"enumerator", part.enumerators}, {"name", part.name}, {"dataType", part.data_type}});
      fill(node, {{"encoding", type.encoding}});
  }
}

/// The strictest schema wants each data type that a module uses to be declared in it, predefined ones too.
std::set<std::string> used_types(const Fom& fom) {
  std::set<std::string> used;
  const auto use = [&](const auto& self, const std::string& name) -> void {
    if (name.empty() || !used.insert(name).second) return;
    const DataType& type = fom.data_types.at(name);
    self(self, type.base);
    for (const DataType::Part& part : type.parts) self(self, part.data_type);
  };
  use(use, "HLAtoken");
  for (const auto& [name, declared] : fom.classes) {
    for (const Attribute& attribute : declared.attributes) use(use, attribute.data_type);
  }
  return used;
}

void write_identification(const Fom& fom, pugi::xml_node node) {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  fill(node, {{"name", fom.name},
              {"type", "FOM"},
              {"version", "1"},
              {"modificationDate", to_string(Date(today))},
              {"securityClassification", "NA"},
              {"description", "Generated by Simweft from a scenario."}});
  append(node, "poc", {{"pocType", "Primary author"}, {"pocOrg", "NA"}});
}

void write_data_types(const Fom& fom, pugi::xml_node tables) {
  constexpr auto names =
      std::to_array<std::pair<const char*, const char*>>({{"basicDataRepresentations", "basicData"},
                                                          {"simpleDataTypes", "simpleData"},
                                                          {"enumeratedDataTypes", "enumeratedData"},
                                                          {"arrayDataTypes", "arrayData"},
                                                          {"fixedRecordDataTypes", "fixedRecordData"},
                                                          {"variantRecordDataTypes", "variantRecordData"}});
  for (const auto& [table, entry] : names) tables.append_child(table);
  for (const std::string& name : used_types(fom)) {
    const DataType& type = fom.data_types.at(name);
    const auto [table, entry] = names.at(static_cast<std::size_t>(type.form));
    write_data_type(type, append(tables.child(table), entry, {{"name", name}}));
  }
}

void write_switches(pugi::xml_node switches) {
  for (const char* name :
       {"autoProvide", "conveyRegionDesignatorSets", "conveyProducingFederate", "attributeScopeAdvisory",
        "attributeRelevanceAdvisory", "objectClassRelevanceAdvisory", "interactionRelevanceAdvisory",
        "serviceReporting", "exceptionReporting", "delaySubscriptionEvaluation"}) {
    switches.append_child(name).append_attribute("isEnabled") = false;
  }
  switches.append_child("automaticResignAction").append_attribute("resignAction") =
      "CancelThenDeleteThenDivest";
}

}  // namespace

std::string to_xml(const Fom& fom) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node root = document.append_child("objectModel");
  root.append_attribute("xmlns") = "http://standards.ieee.org/IEEE1516-2010";
  write_identification(fom, root.append_child("modelIdentification"));
  write_class(fom, fom.find(object_root), root.append_child("objects"));
  write_class(fom, fom.find(interaction_root), root.append_child("interactions"));
  root.append_child("dimensions");
  pugi::xml_node points = root.append_child("synchronizations");
  for (const std::string& label : fom.synchronizations)
    append(points, "synchronizationPoint", {{"label", label}, {"capability", "RegisterAchieve"}});
  append(root.append_child("transportations"), "transportation",
         {{"name", "HLAreliable"}, {"reliable", "Yes"}});
  write_switches(root.append_child("switches"));
  write_data_types(fom, root.append_child("dataTypes"));
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace simweft::fom
