#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

namespace simweft {

/// A counter-based stream of random numbers: the n-th draw depends only on the stream's key and on n.
class Random {
 public:
  Random() = default;
  /// The stream from which all others of one run derive.
  Random(std::uint64_t seed, std::uint64_t replication) : key_(combine(mix(seed + golden), replication)) {}

  /// An independent stream for a named or numbered part. Draws on this one do not affect it.
  Random derive(std::string_view name) const;
  Random derive(std::uint64_t number) const {
    Random child;
    child.key_ = combine(key_, number);
    return child;
  }

  [[gnu::always_inline]] std::uint64_t bits() { return mix(mix(++count_ * golden + key_) ^ key_); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// One of 0 … count − 1, with a bias below count / 2^64.
  std::uint64_t below(std::uint64_t count) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::uint64_t>(static_cast<Wide>(bits()) * count >> 64);
  }
  bool chance(double probability) { return uniform() < probability; }
  double exponential(double mean) {
    const std::uint64_t drawn = bits();
    const Layer* layer = &layers[drawn % layer_count];
    const double x = static_cast<double>(drawn >> 11) * 0x1p-53 * layer[0].width;
    return mean * (x < layer[1].width ? x : exponential_at_edge(drawn, x));
  }
  Duration exponential(Duration mean) { return mean * exponential(1.0); }
  double normal(double mean, double deviation);
  double triangular(double low, double mode, double high);

 private:
  /// Marsaglia and Tsang's ziggurat: boxes of equal area, stacked to cover the exponential density. Nearly
  /// every point of a box lies under the box above, and so under the curve.
  struct Layer {
    double width;
    double floor;
  };
  static constexpr std::size_t layer_count = 256;
  static const std::array<Layer, layer_count + 1> layers;
  /// Takes any further numbers from `drawn`, so that every draw moves the stream on by one.
  static double exponential_at_edge(std::uint64_t drawn, double x);

  static constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;

  /// The SplitMix64 finaliser, a bijection. bits() applies it twice with the key between, so that two streams
  /// are never shifted copies of one sequence.
  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }
  static constexpr std::uint64_t combine(std::uint64_t key, std::uint64_t number) {
    return mix(mix(key ^ 0x5851f42d4c957f2d) + (number + 1) * golden);
  }

  std::uint64_t key_ = 0;
  std::uint64_t count_ = 0;

 public:
  SIMWEFT_FIELDS(key_, count_)
};

}  // namespace simweft
