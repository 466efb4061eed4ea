#include "simweft/fom/model.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simweft::fom {
namespace {

/// The data types that every FOM may use without declaring them.
std::vector<DataType> predefined_types() {
  using Form = DataType::Form;
  std::vector<DataType> list{{.name = "HLAoctet", .bits = 8}};
  const std::vector<std::pair<std::string, unsigned>> numbers{
      {"integer16", 16},         {"integer32", 32},         {"integer64", 64},
      {"float32", 32},           {"float64", 64},           {"unsignedInteger16", 16},
      {"unsignedInteger32", 32}, {"unsignedInteger64", 64}, {"octetPair", 16}};
  for (const auto& [stem, bits] : numbers) {
    list.push_back({.name = "HLA" + stem + "BE", .bits = bits});
    list.push_back({.name = "HLA" + stem + "LE", .bits = bits, .little_endian = true});
  }
  list.insert(list.end(), {{"HLAASCIIchar", Form::simple, "HLAoctet"},
                           {"HLAunicodeChar", Form::simple, "HLAoctetPairBE"},
                           {"HLAbyte", Form::simple, "HLAoctet"},
                           {"HLAinteger64Time", Form::simple, "HLAinteger64BE"},
                           {"HLAfloat64Time", Form::simple, "HLAfloat64BE"},
                           {.name = "HLAboolean",
                            .form = Form::enumerated,
                            .base = "HLAinteger32BE",
                            .enumerators = {{"HLAfalse", {0}}, {"HLAtrue", {1}}}},
                           {"HLAASCIIstring", Form::array, "HLAASCIIchar", "HLAvariableArray", "Dynamic"},
                           {"HLAunicodeString", Form::array, "HLAunicodeChar", "HLAvariableArray", "Dynamic"},
                           {"HLAopaqueData", Form::array, "HLAbyte", "HLAvariableArray", "Dynamic"},
                           {"HLAtoken", Form::array, "HLAbyte", "HLAfixedArray", "0"}});
  return list;
}

}  // namespace

std::string Class::short_name() const { return name.substr(name.find('.') + 1); }

Fom::Fom() {
  for (const std::string_view root : {object_root, interaction_root}) classes[std::string(root)].name = root;
  for (const DataType& type : predefined_types()) data_types[type.name] = type;
}

const Class& Fom::find(std::string_view path) const {
  if (const auto exact = classes.find(path); exact != classes.end()) return exact->second;
  const std::string ending = fmt::format(".{}", path);
  std::vector<std::string> fitting;
  std::vector<std::string> leaves;
  for (const auto& [full, entry] : classes) {
    if (full.ends_with(ending)) fitting.push_back(full);
    leaves.push_back(full.substr(full.rfind('.') + 1));
  }
  if (fitting.size() == 1) return classes.at(fitting.front());
  if (fitting.empty()) {
    throw Error("the FOM has no class " + in_quotes(path),
                suggest(path.substr(path.rfind('.') + 1), leaves, "classes"));
  }
  throw Error(fmt::format("the FOM has several classes {}", in_quotes(path)),
              fmt::format("name one in full: {}", fmt::join(fitting, ", ")));
}

std::vector<const Attribute*> Fom::attributes_of(const Class& of) const {
  const std::size_t dot = of.name.rfind('.');
  std::vector<const Attribute*> all;
  if (dot != std::string::npos) all = attributes_of(classes.at(of.name.substr(0, dot)));
  for (const Attribute& attribute : of.attributes) all.push_back(&attribute);
  return all;
}

}  // namespace simweft::fom
