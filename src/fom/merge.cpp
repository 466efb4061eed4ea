#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "module.hpp"

namespace simweft::fom {
namespace {

std::string where(const Location& at) {
  return at.file.empty() ? "the standard" : fmt::format("{}:{}", at.file.str(), at.line);
}

/// Descriptions may differ, as long as the bytes and their meaning are the same.
bool same_encoding(const DataType& a, const DataType& b) {
  if (a.form != b.form) return false;
  if (a.form == DataType::Form::basic)
    return a.bits == b.bits && (a.bits == 8 || a.little_endian == b.little_endian);
  return a.base == b.base && a.encoding == b.encoding && a.cardinality == b.cardinality &&
         a.enumerators == b.enumerators && a.parts == b.parts;
}

template <class Visit>
void each_reference(const Module& module, Visit visit) {
  const auto named = [&](const std::string& name, const Location& at) {
    if (!name.empty()) visit(name, at);
  };
  for (const Module::Entry& entry : module.classes) {
    for (const Attribute& attribute : entry.declared.attributes) named(attribute.data_type, attribute.at);
  }
  for (const DataType& type : module.data_types) {
    named(type.base, type.at);
    for (const DataType::Part& part : type.parts) named(part.data_type, type.at);
  }
}

void merge_class(Fom& fom, const Module::Entry& entry, Problems& problems) {
  const Class& declared = entry.declared;
  Class& merged = fom.classes[declared.name];
  merged.name = declared.name;
  if (entry.scaffolding) return;
  if (merged.at.file.empty()) {
    merged.order = declared.order;
    merged.semantics = declared.semantics;
    merged.at = declared.at;
  }
  std::map<std::string, std::size_t> known;
  for (const Attribute& attribute : merged.attributes) known.emplace(attribute.name, known.size());
  for (const Attribute& attribute : declared.attributes) {
    const auto [place, fresh] = known.emplace(attribute.name, known.size());
    if (fresh) merged.attributes.push_back(attribute);
    const Attribute& earlier = merged.attributes[place->second];
    if (earlier.data_type == attribute.data_type || attribute.data_type.empty()) continue;
    problems.add(attribute.at,
                 fmt::format("`{}.{}` has the data type `{}` here, but `{}` in {}", merged.short_name(),
                             attribute.name, attribute.data_type, earlier.data_type, where(earlier.at)));
  }
}

void merge_module(Fom& fom, const Module& module, Problems& problems) {
  for (const Module::Entry& entry : module.classes) merge_class(fom, entry, problems);
  for (const DataType& type : module.data_types) {
    const auto [earlier, fresh] = fom.data_types.try_emplace(type.name, type);
    if (fresh || same_encoding(earlier->second, type)) continue;
    problems.add(type.at, fmt::format("the data type `{}` is declared in another way in {}", type.name,
                                      where(earlier->second.at)));
  }
  for (const std::string& label : module.synchronizations) {
    if (std::ranges::count(fom.synchronizations, label) == 0) fom.synchronizations.push_back(label);
  }
}

void check_references(const Fom& fom, const Module& module, Problems& problems) {
  std::set<std::string> reported;
  each_reference(module, [&](const std::string& name, const Location& at) {
    // The other types of the standard MIM only matter to one who encodes them.
    if (fom.data_types.contains(name) || name.starts_with("HLA") || reported.size() == 5) return;
    if (reported.insert(name).second)
      problems.add(at, fmt::format("no module declares the data type `{}`", name),
                   "add the module that does");
  });
}

/// The data types and classes that a module declares, and those that it takes from others.
struct Dependencies {
  explicit Dependencies(const Module& module) {
    for (const DataType& type : module.data_types) gives.insert(type.name);
    for (const Module::Entry& entry : module.classes) {
      if (entry.declared.name.find('.') != std::string::npos)
        (entry.scaffolding ? takes : gives).insert(entry.declared.name);
    }
    each_reference(module, [&](const std::string& name, const Location&) {
      if (!gives.contains(name) && !name.starts_with("HLA")) takes.insert(name);
    });
  }

  std::set<std::string> gives;
  std::set<std::string> takes;
};

/// Modules that need each other keep the order that they have.
std::vector<Module> in_dependency_order(std::vector<Module> modules) {
  std::vector<Dependencies> waiting(modules.begin(), modules.end());
  std::vector<Module> ordered;
  while (!modules.empty()) {
    const auto ready =
        std::ranges::min_element(waiting, {}, [](const auto& one) { return !one.takes.empty(); });
    const auto module = modules.begin() + (ready - waiting.begin());
    const std::set<std::string> given = std::move(ready->gives);
    ordered.push_back(std::move(*module));
    modules.erase(module);
    waiting.erase(ready);
    for (Dependencies& other : waiting)
      std::erase_if(other.takes, [&](const auto& name) { return given.contains(name); });
  }
  return ordered;
}

bool is_standard_mim(const Module& module) {
  return module.name.starts_with("Standard MOM and Initialization Module");
}

}  // namespace

Fom read_modules(std::span<const std::string> paths) {
  Problems problems;
  std::vector<Module> modules;
  for (const std::string& path : std::set(paths.begin(), paths.end()))
    problems.attempt({path}, [&] { modules.push_back(read_module(path)); });
  problems.throw_if_any();

  Fom fom;
  modules = in_dependency_order(std::move(modules));
  for (const Module& module : modules) {
    merge_module(fom, module, problems);
    if (!is_standard_mim(module)) fom.modules.push_back(module.path);
    fom.name = module.name;
  }
  for (const Module& module : modules) check_references(fom, module, problems);
  problems.throw_if_any();
  return fom;
}

}  // namespace simweft::fom
