#pragma once

#include <chrono>
#include <cstdint>

namespace simweft::bus {

/// Adds up the wall time of many calls. Slow calls are all timed, and of quick ones a random sample, so that
/// reading the clock costs about 1% of their time.
class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;

  template <class Call>
  void time(Call call) {
    const bool sampled = --countdown_ == 0;
    const Clock::time_point begin = sampled ? Clock::now() : Clock::time_point{};
    call();
    if (sampled) add_sample(Clock::now() - begin);
  }

  Clock::duration total() const { return total_; }
  void set_total(Clock::duration total) { total_ = total; }

 private:
  void add_sample(Clock::duration span);

  std::uint32_t countdown_ = 1;
  /// How many calls the coming sample stands for.
  std::uint32_t stride_ = 1;
  std::uint64_t calls_ = 0;
  Clock::duration total_{};
};

}  // namespace simweft::bus
