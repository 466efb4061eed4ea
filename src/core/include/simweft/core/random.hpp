#pragma once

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

  std::uint64_t bits() { return mix(mix(++count_ * golden + key_) ^ key_); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// One of 0 … count − 1, with a bias below count / 2^64.
  std::uint64_t below(std::uint64_t count) {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::uint64_t>(static_cast<Wide>(bits()) * count >> 64);
  }
  bool chance(double probability) { return uniform() < probability; }
  double exponential(double mean) { return -mean * std::log(1 - uniform()); }
  Duration exponential(Duration mean) { return mean * exponential(1.0); }
  double normal(double mean, double deviation);
  double triangular(double low, double mode, double high);

 private:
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
