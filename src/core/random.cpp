#include "simweft/core/random.hpp"

#include <numbers>

#include "simweft/core/encoding.hpp"

namespace simweft {

Random Random::derive(std::string_view name) const { return derive(hash_bytes(name)); }

const std::array<Random::Layer, Random::layer_count + 1> Random::layers = [] {
  // With the tail starting here, 256 boxes reach the top of the curve exactly.
  constexpr double tail = 7.69711747013104972;
  const double area = (tail + 1) * std::exp(-tail);
  std::array<Layer, layer_count + 1> stack{{{tail + 1, 0}, {tail, std::exp(-tail)}}};
  for (std::size_t i = 2; i < layer_count; ++i) {
    const double floor = stack[i - 1].floor + area / stack[i - 1].width;
    stack[i] = {-std::log(floor), floor};
  }
  stack.back() = {0, 1};
  return stack;
}();

double Random::exponential_at_edge(std::uint64_t drawn, double x) {
  Random more;
  more.key_ = drawn;
  const std::size_t level = drawn % layer_count;
  // The distribution has no memory, so its tail is a shifted copy of it.
  if (level == 0) return layers[1].width + more.exponential(1.0);
  return more.uniform(layers[level].floor, layers[level + 1].floor) < std::exp(-x) ? x
                                                                                   : more.exponential(1.0);
}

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
