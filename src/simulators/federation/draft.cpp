#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "plan.hpp"
#include "simweft/core/json.hpp"

namespace simweft::foreign {
namespace {

/// Longer enumerations are drafted as texts.
constexpr std::size_t most_drafted_names = 16;

/// "DamageState" is "damage_state".
std::string snake_case(std::string_view name) {
  std::string result;
  unsigned char before = '_';
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && std::islower(before) != 0) result += '_';
    result += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
    before = c;
  }
  return result;
}

std::string toml_key(const std::string& name) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return std::ranges::all_of(name, is_bare) ? name : to_json(name);
}

std::string toml_list(std::span<const std::string> texts) {
  std::vector<std::string> quoted(texts.size());
  std::ranges::transform(texts, quoted.begin(), [](const std::string& text) { return to_json(text); });
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string declaration_of(const Type& type) {
  if (type.kind == Kind::enumeration) {
    if (type.members.size() > most_drafted_names) return R"("string")";
    return fmt::format(R"({{ type = "enum", names = {} }})", toml_list(type.member_names()));
  }
  if (type.unit.empty()) return fmt::format(R"("{}")", to_string(type.kind));
  return fmt::format(R"({{ type = "{}", unit = {} }})", to_string(type.kind), to_json(type.unit));
}

/// The lines of a draft, gathered leaf by leaf.
struct MappingDraft {
  void add(const std::string& path, const std::string& key, const Type& type) {
    if (type.kind == Kind::record) {
      for (const Member& member : type.members) {
        if (!member.name.starts_with("Padding"))
          add(path + "." + member.name, key + "." + toml_key(member.name), member.type);
      }
    } else if (type.kind == Kind::list || type.kind == Kind::variant) {
      declarations +=
          fmt::format("# {} is a {}: link the port itself to use it\n", to_json(path), to_string(type.kind));
    } else {
      std::string name = snake_case(path);
      while (!taken.insert(name).second) name += '_';
      declarations += fmt::format("{} = {}\n", name, declaration_of(type));
      inward += fmt::format("map.{} = {}\n", name, to_json(path));
      outward += fmt::format("map.{} = {}\n", key, to_json(name));
    }
  }

  std::set<std::string> taken{"id",     "registered", "removed", "parent", "level",
                              "period", "owner",      "action",  "cause"};
  std::string declarations;
  std::string inward;
  std::string outward;
};

}  // namespace

std::string list_classes(std::span<const std::string> modules) {
  const fom::Fom fom = fom::read_modules(modules);
  std::string text;
  for (const bool objects : {true, false}) {
    text += objects ? "object classes\n" : "interaction classes\n";
    for (const auto& [name, declared] : fom.classes) {
      if (declared.is_object() != objects || name.find('.') == std::string::npos) continue;
      std::vector<std::string> own(declared.attributes.size());
      std::ranges::transform(declared.attributes, own.begin(), &fom::Attribute::name);
      text += fmt::format("  {}{}{}\n", declared.short_name(), own.empty() ? "" : ": ", fmt::join(own, ", "));
    }
  }
  return text;
}

std::string draft_mapping(std::span<const std::string> modules, const std::string& class_name) {
  const fom::Fom fom = fom::read_modules(modules);
  Topic topic;
  Problems problems;
  problems.attempt({"--class"}, [&] { topic = topic_of(fom, fom.find(class_name), {}, {}); });
  problems.throw_if_any();
  MappingDraft draft;
  std::vector<std::string> used;
  for (const Topic::Slot& slot : topic.slots) {
    const std::size_t before = draft.taken.size();
    draft.add(slot.name, toml_key(slot.name), slot.shape.type());
    if (draft.taken.size() > before) used.push_back(slot.name);
  }
  const std::string leaf = topic.name.substr(topic.name.rfind('.') + 1);
  const std::string exchanged = fmt::format("class = {}\n{} = {}\n", to_json(topic.name),
                                            topic.is_object ? "attributes" : "parameters", toml_list(used));
  return fmt::format(R"(# A draft for {name}. Keep the lines and the directions that you need.

[{table}.{formal}]
{declarations}
[simulators.federation]
kind = "federation"
rti = "rti://127.0.0.1:14321"
federation = "Exercise"
fom = {modules}

[simulators.federation.receive.{port}]
{exchanged}
[simulators.federation.publish.{port}]
class = {quoted}
{inward}
[simulators.federation.send.{port}]
{exchanged}
[simulators.federation.subscribe.{port}]
class = {quoted}
{outward})",
                     fmt::arg("name", to_json(topic.name)),
                     fmt::arg("table", topic.is_object ? "objects" : "interactions"),
                     fmt::arg("formal", toml_key(leaf)), fmt::arg("quoted", to_json(leaf)),
                     fmt::arg("port", snake_case(leaf)), fmt::arg("modules", toml_list(modules)),
                     fmt::arg("exchanged", exchanged), fmt::arg("declarations", draft.declarations),
                     fmt::arg("inward", draft.inward), fmt::arg("outward", draft.outward));
}

}  // namespace simweft::foreign
