#include "simweft/bus/stopwatch.hpp"

#include <algorithm>

#include "simweft/core/random.hpp"

namespace simweft::bus {

void Stopwatch::add_sample(Clock::duration span) {
  constexpr std::uint64_t work_per_sample_ns = 5000;
  constexpr std::uint64_t longest_stride = 128;
  total_ += span * stride_;
  calls_ += stride_;
  // The mean, not the latest call, sets the stride: a simulator with many quick calls and a few slow ones is
  // then timed throughout. The stride is random so that it cannot fall in step with a cycle of calls.
  const std::uint64_t mean_ns = static_cast<std::uint64_t>(total_ / 1ns) / calls_ + 1;
  const std::uint64_t range = std::min({2 * work_per_sample_ns / mean_ns, calls_ / 4, longest_stride});
  countdown_ = stride_ = 1 + static_cast<std::uint32_t>(Random(calls_, 0).below(range));
}

}  // namespace simweft::bus
