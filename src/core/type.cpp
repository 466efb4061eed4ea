#include "simweft/core/type.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simweft {

Type Type::list(Type element) { return {Kind::list, {}, {{"", std::move(element)}}}; }

const Member* Type::find(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &*found;
}

std::vector<std::string> Type::member_names() const {
  std::vector<std::string> names(members.size());
  std::ranges::transform(members, names.begin(), &Member::name);
  return names;
}

// Defaulted, this and Member's comparison need each other, which crashes clang 19.
bool operator==(const Type& a, const Type& b) {
  return a.kind == b.kind && a.unit == b.unit && a.optional == b.optional && a.members == b.members;
}

std::string to_string(const Type& type) {
  std::string text = type.optional ? "optional " : "";
  switch (type.kind) {
    case Kind::enumeration:
      return fmt::format("{}one of {}", text, fmt::join(type.member_names(), ", "));
    case Kind::list:
      return text + "list of " + to_string(type.members.front().type);
    case Kind::record:
    case Kind::variant: {
      std::vector<std::string> members;
      members.reserve(type.members.size());
      for (const Member& member : type.members)
        members.push_back(member.name + ": " + to_string(member.type));
      return fmt::format("{}{{{}}}", text, fmt::join(members, type.kind == Kind::record ? ", " : " | "));
    }
    default:
      text += to_string(type.kind);
      return type.unit.empty() ? text : fmt::format("{} ({})", text, type.unit);
  }
}

}  // namespace simweft
