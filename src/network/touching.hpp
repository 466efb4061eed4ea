#pragma once

#include <functional>
#include <span>

#include "simweft/network/geometry.hpp"

namespace simweft::network {

inline constexpr double radians_per_degree = 0.017453292519943295;

/// Calls `found` with the positions of each shape of `from` and of `to` that overlap or are at most `gap`
/// metres apart.
void find_touching(std::span<const Shape* const> from, std::span<const Shape* const> to, double gap,
                   Coordinates coordinates, const std::function<void(std::size_t, std::size_t)>& found);

}  // namespace simweft::network
