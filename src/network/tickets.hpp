#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace simweft::network {

/// Checks that each position in an array has exactly one user.
class Tickets {
 public:
  explicit Tickets(std::size_t count) : taken_(count), left_(count) {}

  /// False if there is no such position, or it is taken.
  bool take(std::size_t position) {
    if (position >= taken_.size() || taken_[position]) return false;
    taken_[position] = true;
    --left_;
    return true;
  }
  /// Whether these are just the positions that are left.
  bool take_the_rest(std::span<const std::uint32_t> positions) {
    return positions.size() == left_ &&
           std::ranges::all_of(positions, [&](std::uint32_t position) { return take(position); });
  }

 private:
  std::vector<bool> taken_;
  std::size_t left_;
};

}  // namespace simweft::network
