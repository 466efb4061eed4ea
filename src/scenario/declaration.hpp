#pragma once

#include "simweft/core/type.hpp"

namespace simweft {

/// A type as scenarios and the process protocol spell it: its name alone, or a record with `type` and more.
Value declaration_of(const Type& type);

}  // namespace simweft
