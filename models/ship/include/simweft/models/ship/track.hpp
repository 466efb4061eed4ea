#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

namespace simweft::ship {

inline constexpr double degree = std::numbers::pi / 180;

/// The same direction, from -π to π.
inline double wrapped(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

/// Where a body was at a time, and how it moved. A receiver reckons on from there, so a link's delay does not
/// shift the body. A heading of 0 is along x, and it grows towards y.
struct Track {
  /// Tells apart the bodies on one port.
  std::int64_t id = 0;
  Time time;
  Quantity<"m"> x;
  Quantity<"m"> y;
  Quantity<"rad"> heading;
  Quantity<"m/s"> speed;
  /// Its sound power, relative to a ship's.
  double noise = 1;
  /// The last track of a body that has stopped for good says false.
  bool running = true;
  SIMWEFT_FIELDS(id, time, x, y, heading, speed, noise, running)

  double speed_x() const { return speed * std::cos(heading); }
  double speed_y() const { return speed * std::sin(heading); }

  /// The body at another time, if it runs straight.
  Track at(Time when) const {
    Track later = *this;
    later.time = when;
    later.x += speed_x() * (when - time).seconds();
    later.y += speed_y() * (when - time).seconds();
    return later;
  }

  double distance_to(const Track& other) const { return std::hypot(other.x - x, other.y - y); }
  double direction_to(const Track& other) const { return std::atan2(other.y - y, other.x - x); }
};

}  // namespace simweft::ship
