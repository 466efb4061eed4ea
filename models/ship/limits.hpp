#pragma once

#include <cmath>
#include <string>

#include "simweft/core/error.hpp"
#include "simweft/core/time.hpp"

namespace simweft::ship {

inline void need_at_least_zero(const std::string& name, double value) {
  if (!(value >= 0 && std::isfinite(value))) throw ParameterError(name, "must be finite and not negative");
}

inline void need_above_zero(const std::string& name, double value) {
  if (!(value > 0 && std::isfinite(value))) throw ParameterError(name, "must be finite and above zero");
}

}  // namespace simweft::ship
