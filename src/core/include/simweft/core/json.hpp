#pragma once

#include <string>
#include <string_view>

#include "simweft/core/value.hpp"

namespace simweft {

/// Appends `value` as compact JSON. A float reads back exactly and always has a point or an exponent. A
/// duration is a number of seconds, an enumeration its name, bytes a string of hex digits, and a variant an
/// object of one key. `never` and floats that are not finite become null.
void append_json(std::string& out, const Value& value);
std::string to_json(const Value& value);
/// For people to read: past `longest` bytes it is cut, and ends with "...".
std::string abridged_json(const Value& value, std::size_t longest);

/// Objects become records and arrays lists; 64-bit integers stay exact. Throws an Error for invalid JSON.
Value parse_json(std::string_view text);

}  // namespace simweft
