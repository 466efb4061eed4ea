#pragma once

#include <array>

#include "simweft/core/value.hpp"

namespace simweft::foreign {

using Vector = std::array<double, 3>;

/// Three axes at right angles, given in an outer frame.
struct Axes {
  std::array<Vector, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  /// Turned about z, then the new y, then the new x, by angles in radians.
  static Axes from_angles(const Vector& angles);
  Vector angles() const;

  /// From these axes to the outer frame, and back.
  Vector outward(const Vector& inner) const;
  Vector inward(const Vector& outer) const;
  Axes outward(const Axes& inner) const;
  Axes inward(const Axes& outer) const;
};

/// An entity's state in geocentric coordinates, with its rule for dead reckoning (IEEE 1278.1).
struct Motion {
  Vector position{};
  Axes body;
  /// Along the body's axes if `in_body_axes`, otherwise geocentric.
  Vector velocity{};
  Vector acceleration{};
  /// About the body's axes.
  Vector spin{};
  bool in_body_axes = false;
  bool frozen = false;

  /// From RPR's SpatialVariantStruct.
  static Motion from_spatial(const Value& spatial);
  /// As Static or DRM_FPW, which is all that it takes for what Simweft sends.
  Value spatial() const;

  bool moves() const;
  Motion after(double seconds) const;
  Vector geocentric_velocity() const { return in_body_axes ? body.outward(velocity) : velocity; }
};

double distance(const Vector& a, const Vector& b);
/// The angle of the turn from one to the other, in radians.
double angle_between(const Axes& a, const Axes& b);

/// RPR's WorldLocationStruct, or any other record of three numbers.
Vector vector_of(const Value& record);
Value world_location(const Vector& position);

}  // namespace simweft::foreign
