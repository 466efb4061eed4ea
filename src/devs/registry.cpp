#include "simweft/devs/registry.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "simweft/core/json.hpp"

#include "simweft/devs/python_plugin.hpp"

namespace simweft {
namespace {

/// As it would be written in a scenario.
std::string default_text(const Value& value) {
  return value.kind() == Kind::duration ? in_quotes(to_string(value.duration())) : to_json(value);
}

std::string listing(std::string_view title, const std::vector<Member>& members,
                    const Value* defaults = nullptr) {
  if (members.empty()) return {};
  std::size_t width = 0;
  for (const Member& member : members) width = std::max(width, member.name.size());
  std::string text = fmt::format("{}:\n", title);
  for (const auto& [name, type] : members) {
    const Value* value = defaults == nullptr ? nullptr : defaults->find(name);
    text += fmt::format("  {:{}}  {}{}\n", name, width, to_string(type),
                        value == nullptr || value->is_none() ? "" : " = " + default_text(*value));
  }
  return text;
}

}  // namespace

std::string describe(const Parameters& parameters) {
  return listing("parameters", parameters.type.members, &parameters.defaults);
}

std::string describe(const Ports& ports) {
  return listing("inputs", ports.inputs) + listing("outputs", ports.outputs);
}

std::string Registry::Model::describe() const {
  return simweft::describe(parameters) + simweft::describe(type->bus_ports());
}

void Registry::add(const std::string& name, std::string summary, std::shared_ptr<const Entry> entry) {
  if (!entries_.emplace(name, Registered{std::move(summary), std::move(entry)}).second) {
    throw Error(fmt::format("there is already a model named `{}`", name));
  }
}

void Registry::load_plugin(const std::string& path) {
  if (path.ends_with(".py")) return load_python_plugin(path, *this);
  // A bare file name would be looked for among the system's libraries.
  void* library = ::dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  const std::string rebuild = fmt::format("build it against Simweft {}", version);
  if (library == nullptr) throw Error(fmt::format("cannot load the plug-in: {}", ::dlerror()), rebuild);
  const auto entry =
      reinterpret_cast<const char* (*)(const char*, void*)>(::dlsym(library, "simweft_plugin"));
  if (entry == nullptr) {
    throw Error(fmt::format("{} is not a plug-in", in_quotes(path)), "register its models in SIMWEFT_PLUGIN");
  }
  if (const std::string_view built_for = entry(version, this); built_for != version) {
    throw Error(fmt::format("{} was built for Simweft {}", in_quotes(path), built_for), rebuild);
  }
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& [name, registered] : entries_) names.push_back(name);
  return names;
}

const Registry::Registered& Registry::find(std::string_view name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end())
    throw Error(fmt::format("unknown model `{}`", name), suggest(name, names(), "models"));
  return found->second;
}

std::string Registry::describe(std::string_view name) const {
  const auto& [summary, entry] = find(name);
  return fmt::format("{}{}{}\n{}", name, summary.empty() ? "" : ": ", summary, entry->describe());
}

}  // namespace simweft
