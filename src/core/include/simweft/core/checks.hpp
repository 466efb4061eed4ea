#pragma once

/// Checks of parameters, for a model's `validate`. Each throws a ParameterError.

#include <cmath>
#include <string>

#include "simweft/core/error.hpp"

namespace simweft {

inline void check_share(const std::string& name, double value) {
  if (!(value >= 0 && value <= 1)) throw ParameterError(name, "must be between 0 and 1");
}

inline void check_not_negative(const std::string& name, double value) {
  if (!(value >= 0 && std::isfinite(value))) throw ParameterError(name, "must be finite and not negative");
}

inline void check_positive(const std::string& name, double value) {
  if (!(value > 0 && std::isfinite(value))) throw ParameterError(name, "must be finite and above zero");
}

}  // namespace simweft
