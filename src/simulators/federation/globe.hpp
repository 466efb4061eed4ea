#pragma once

#include <optional>

#include "motion.hpp"
#include "simweft/core/type.hpp"

namespace simweft::foreign {

/// Between geocentric coordinates and the records in which models say where something is, on WGS 84.
struct Globe {
  /// In degrees and metres.
  struct Origin {
    double latitude = 0;
    double longitude = 0;
    double height = 0;
  };
  /// With one, places also have `east` and `north`: the azimuthal equidistant map around it.
  std::optional<Origin> origin;

  /// `latitude`, `longitude` and `height`, then `east` and `north`.
  Type place_type() const;
  /// A place, then `velocity_east`, `velocity_north`, `velocity_up`, `heading`, `pitch`, `roll` and `frozen`.
  Type state_type() const;

  Value place(const Vector& position) const;
  Value state(const Motion& motion) const;

  /// Fields may be absent, but for one pair of coordinates. Throws an Error if there is no such place.
  Vector position(const Value& place) const;
  /// Without a heading, it points the way that it goes.
  Motion motion(const Value& state) const;
};

}  // namespace simweft::foreign
