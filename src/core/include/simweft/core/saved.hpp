#pragma once

// A checkpoint's hash finds accidents, but anyone can work it out anew. So whatever takes up a saved state
// checks each size and position in it before using it.

#include <string_view>

#include "simweft/core/type.hpp"

namespace simweft {

/// Throws an Error that names `part` of a saved state, such as "the links", unless it `fits`.
void check_saved(bool fits, std::string_view part);

/// Whether the value has the kinds, fields and choices of `type` at every depth. Any number passes for
/// another, and an absent value for all, since neither can be misread.
bool has_shape(const Value& value, const Type& type);

}  // namespace simweft
