#pragma once

#include <span>
#include <vector>

#include "simweft/core/random.hpp"
#include "simweft/study/range.hpp"

namespace simweft::study {

/// For each range, `count` values, one from each of as many equal parts. Of several random ways to match
/// them up, it takes the one whose closest two points are furthest apart.
std::vector<std::vector<double>> latin_hypercube(std::span<const Range> ranges, std::size_t count,
                                                 Random random);

}  // namespace simweft::study
