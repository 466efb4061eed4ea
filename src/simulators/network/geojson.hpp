#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reading.hpp"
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

/// An attribute `area`, which a feature's polygons give where nothing else does.
struct AreaAttribute {
  std::string unit;
  bool in_params = false;

  /// Nothing unless `attributes` has one in a unit of area, for which `choice` names no property.
  static std::optional<AreaAttribute> of(const ColumnChoice& choice, const Type& attributes,
                                         const Value& params);
  /// Adds it to what a feature's properties give. Throws an Error if they have one that is so far from the
  /// shape's that it must be in another unit.
  void fill_in(std::vector<Field>& given, double square_metres) const;
};

}  // namespace simweft::network
