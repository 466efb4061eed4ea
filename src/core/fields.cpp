#include "simweft/core/fields.hpp"

#include "simweft/core/codec.hpp"
#include "simweft/core/json.hpp"

namespace simweft::detail {

std::vector<std::string> split_names(std::string_view list) {
  std::vector<std::string> names(1);
  for (const char c : list) {
    if (c == ',') {
      names.emplace_back();
    } else if (c != ' ') {
      names.back() += c;
    }
  }
  return names;
}

void out_of_range(const Value& value, const std::string& range) {
  throw Error("expected " + range + ", but got " + to_json(value));
}

}  // namespace simweft::detail
