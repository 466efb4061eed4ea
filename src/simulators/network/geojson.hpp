#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reading.hpp"
#include "simweft/core/error.hpp"
#include "simweft/core/value.hpp"
#include "simweft/network/geometry.hpp"
#include "simweft/tables/format.hpp"
#include "simweft/tables/marks.hpp"

namespace simweft::network {

struct Feature {
  Location at;
  /// None if it has none.
  Value id;
  /// A record.
  Value properties;
  Value geometry;
};

struct FeatureCollection {
  std::vector<Feature> features;
  /// The member that RFC 7946 dropped and GIS programs still write; none if it is absent.
  Value crs;
};

/// Reads a FeatureCollection (RFC 7946), or throws an InputError.
FeatureCollection read_features(const std::string& path, const std::string& encoding);

/// Deals with marks for missing values among the features' properties, as a Table does among its cells.
class PropertyMarks {
 public:
  PropertyMarks(std::span<const Feature> features, const TableFormat& format);

  /// A property's value, or none for a mark that `missing` lists. Throws an Error for one that it should
  /// list.
  Value checked(const std::string& property, const Value& value) const;

 private:
  bool is_listed(const std::string& property, const Value& value) const;

  const TableFormat& format_;
  /// By the properties' plain names.
  std::map<std::string, MarkSurvey> surveys_;
};

/// Throws an Error for a geometry that is absent or malformed, or has a bad coordinate.
Shape read_shape(const Value& geometry, Coordinates coordinates);

/// An attribute `area`, which a feature's polygons give where nothing else does.
struct AreaAttribute {
  std::string unit;
  bool in_params = false;
  /// The property that sets it, and whether `units` vouches for that.
  std::string property;
  bool has_unit = false;

  /// Nothing unless `attributes` has one in a unit of area.
  static std::optional<AreaAttribute> of(const ColumnChoice& choice, const Type& attributes,
                                         const Value& params);
  /// Adds it to what a feature's properties give. Throws an Error if they have one that is so far from the
  /// shape's that it must be in another unit, unless that is given.
  void fill_in(std::vector<Field>& given, double square_metres) const;
};

}  // namespace simweft::network
