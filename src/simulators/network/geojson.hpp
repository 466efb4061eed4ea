#pragma once

#include <string>
#include <vector>

#include "simweft/core/error.hpp"
#include "simweft/core/value.hpp"
#include "simweft/network/geometry.hpp"

namespace simweft::network {

struct Feature {
  Location at;
  /// None if it has none.
  Value id;
  /// A record.
  Value properties;
  Value geometry;
};

/// The features of a FeatureCollection (RFC 7946), or an InputError.
std::vector<Feature> read_features(const std::string& path, const std::string& encoding);

/// Throws an Error for a geometry that is absent or malformed, or has a bad coordinate.
Shape read_shape(const Value& geometry, Coordinates coordinates);

}  // namespace simweft::network
