#include "simweft/core/random.hpp"

#include <numbers>

#include "simweft/core/encoding.hpp"

namespace simweft {

Random Random::derive(std::string_view name) const { return derive(hash_bytes(name)); }

double Random::normal(double mean, double deviation) {
  // Box and Muller's method takes exactly two draws, which keeps common random numbers in step.
  const double radius = std::sqrt(exponential(2.0));
  return mean + deviation * radius * std::cos(2 * std::numbers::pi * uniform());
}

double Random::triangular(double low, double mode, double high) {
  const double u = uniform();
  const double width = high - low;
  if (u * width < mode - low) return low + std::sqrt(u * width * (mode - low));
  return high - std::sqrt((1 - u) * width * (high - mode));
}

}  // namespace simweft
