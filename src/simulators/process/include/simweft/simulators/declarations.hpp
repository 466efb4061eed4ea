#pragma once

#include "simweft/core/type.hpp"

/// Types as the process protocol spells them: see docs/protocol.md.
namespace simweft::process {

/// Throws an Error that says what is wrong with the declaration.
Type read_type(const Value& declaration);

Value declare(const Type& type);
/// A record with the declaration of each, by its name.
Value declare(std::span<const Member> members);

}  // namespace simweft::process
