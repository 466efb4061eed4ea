#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "simweft/core/value.hpp"

namespace simweft {

/// Appends `value` in a binary form that loses nothing. Equal values, and only those, have equal bytes.
void encode(std::string& out, const Value& value);

/// Takes one encoded value off the front of `bytes`. Throws an Error if they are short or malformed.
Value decode(std::string_view& bytes);

/// A 64-bit hash (XXH3) that is the same on every platform.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// Sixteen hex digits.
std::string to_hex(std::uint64_t hash);

}  // namespace simweft
