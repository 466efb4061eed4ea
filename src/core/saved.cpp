#include "simweft/core/saved.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/error.hpp"

namespace simweft {

void check_saved(bool fits, std::string_view part) {
  if (!fits)
    throw Error(fmt::format("the saved state is damaged, or of another system: {} cannot be right", part));
}

bool has_shape(const Value& value, const Type& type) {
  if (value.is_none() || type.is_any() || (value.is_number() && type.is_number())) return true;
  if (value.kind() != type.kind) return false;
  switch (type.kind) {
    case Kind::enumeration:
      return value.integer() >= 0 && value.integer() < std::ssize(type.members);
    case Kind::list:
      return std::ranges::all_of(
          value.items(), [&](const Value& item) { return has_shape(item, type.members.front().type); });
    case Kind::record:
      return std::ranges::equal(value.fields(), type.members, [](const Field& field, const Member& member) {
        return field.name == member.name && has_shape(field.value, member.type);
      });
    case Kind::variant: {
      const Member* chosen = type.find(value.alternative().name);
      return chosen != nullptr && has_shape(value.alternative().value, chosen->type);
    }
    default:
      return true;
  }
}

}  // namespace simweft
