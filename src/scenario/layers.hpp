#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simweft/scenario/file.hpp"

namespace simweft {

/// The entry of a table, or null.
Setting* find_entry(Setting& table, std::string_view key);
/// Takes an entry out of a table, if it is there.
std::optional<Setting> take_entry(Setting& table, std::string_view key);
/// Empty for anything but a table, and for null.
std::vector<std::string> keys_of(const Setting* table);

/// Lays a scenario, or a variant, over `base`. What its key `remove` lists goes first. Then tables merge key
/// by key, a link takes the place of one between the same ports, the other top-level lists are joined, and
/// any other value replaces the one below. Last, the lists under its key `add` extend those at their paths.
void lay_over(Setting& base, Setting layer, Problems& problems);

/// The name of the parameter that `change` sets as a whole, or nothing if it is a path to something else.
std::optional<std::string> parameter_of(const Override& change, const Setting& root);
/// Sets the value at an override's path. Adds a problem if the path leads nowhere.
void apply_override(Setting& root, const Override& change, Problems& problems);

}  // namespace simweft
