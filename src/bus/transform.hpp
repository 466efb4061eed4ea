#pragma once

#include "simweft/bus/coupling.hpp"

namespace simweft::bus {

/// Turns what a link's sender sends at some time into what its receiver takes.
using Transform = decltype(Link::transform);

/// The unit of the numbers that a link gets from a port of type `from`, after the link's expression if it has
/// one. Empty if they have none.
std::string link_unit(const Type& from, const LinkOptions& options);

/// The link's expression followed by the conversion to `to`, or an Error that says why they do not fit.
Transform make_transform(const Type& from, const Type& to, const LinkOptions& options);

}  // namespace simweft::bus
