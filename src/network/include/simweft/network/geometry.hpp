#pragma once

#include <cstdint>
#include <vector>

#include "simweft/core/fields.hpp"

namespace simweft::network {

/// How a network's positions are meant: metres in a plane, or degrees on a sphere of the Earth's mean radius.
SIMWEFT_ENUM(Coordinates, plane, geographic)

/// East and north: in geographic coordinates, x is the longitude and y the latitude.
struct Point {
  double x = 0;
  double y = 0;
  SIMWEFT_FIELDS(x, y)
};

/// In metres.
inline constexpr double earth_radius = 6'371'008.8;

/// In metres, along a straight line or a great circle.
double distance(Point a, Point b, Coordinates coordinates);

/// Throws an Error for a coordinate that is not finite or is out of range.
void check_point(Point point, Coordinates coordinates);

/// The ground that a component covers: any number of points, lines and polygons.
struct Shape {
  /// A point alone is a path of one.
  using Path = std::vector<Point>;
  /// Closed rings: the outline, then the holes.
  using Polygon = std::vector<Path>;

  std::vector<Path> paths;
  std::vector<Polygon> polygons;
};

/// Throws an Error for a shape that is empty or has a ring that is not closed.
Point centroid(const Shape& shape);

/// That of its polygons without their holes, in square metres. Their rings may run either way round.
double shape_area(const Shape& shape, Coordinates coordinates);

}  // namespace simweft::network
