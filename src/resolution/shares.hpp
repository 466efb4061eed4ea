#pragma once

#include <span>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft::resolution {

/// `total` in shares that follow the sizes of `weights`, or in equal shares if all of these are zero.
///
/// A whole number is split exactly, by Webster's method with ties to the earlier share. Unlike the method of
/// largest remainders, it never raises a share when the total falls, so no part gains from its whole's
/// losses.
std::vector<Value> split(const Value& total, std::span<const double> weights);

/// Throws an Error for a whole number past the range in which doubles add and split it exactly.
void check_exact(double whole);

}  // namespace simweft::resolution
