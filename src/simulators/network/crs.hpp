#pragma once

#include <optional>

#include "simweft/core/value.hpp"
#include "simweft/network/geometry.hpp"

namespace simweft::network {

/// How the numbers of a GeoJSON file are meant, by its member `crs` (none if it has none) and the network's
/// key `coordinates`. Throws an Error where they disagree, or where distances and areas would come out wrong.
Coordinates coordinates_of(const Value& crs, std::optional<Coordinates> declared);

}  // namespace simweft::network
