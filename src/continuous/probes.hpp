#pragma once

#include <vector>

#include "simweft/continuous/system.hpp"

// Looks a little way along the rates at one state, for what is too brief for the solver's steps to show.
namespace simweft::continuous {

/// Each guard's slope per second at that very state, or 0 where it is lost in rounding or in curvature. It
/// looks no more than `reach` seconds ahead.
std::vector<double> guard_slopes(System& system, double time, std::span<const double> state,
                                 std::size_t guards, double reach);

/// For a solver that makes little way: throws an Error that names the state, if a rate jumps at a boundary
/// just ahead and the motion is pushed back to it from both sides.
void refuse_sliding(System& system, double time, std::span<const double> state);

}  // namespace simweft::continuous
