#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft::bench {

/// A workload's name, then its arguments.
struct Arguments {
  std::vector<std::string> words;

  /// A whole number of at least `least`, or an Error.
  std::int64_t number(std::size_t position, std::int64_t least = 1) const;
};

/// What a workload prints, as one JSON object.
using Figures = std::vector<Field>;

class Timer {
 public:
  /// The seconds since the last lap, or since it was made.
  double lap() {
    const auto before = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

Figures devstone(const Arguments& arguments);
Figures phold(const Arguments& arguments);
Figures life(const Arguments& arguments);
Figures grow(const Arguments& arguments);
Figures delays(const Arguments& arguments);
Figures reschedule(const Arguments& arguments);
Figures payload(const Arguments& arguments);
Figures fan_in(const Arguments& arguments);
Figures churn(const Arguments& arguments);
Figures updates(const Arguments& arguments);
Figures ring(const Arguments& arguments);
Figures ring_mpi(const Arguments& arguments);
Figures ring_of_children(const Arguments& arguments);
Figures relay(const Arguments& arguments);
Figures fan(const Arguments& arguments);
Figures busy(const Arguments& arguments);
Figures step_fmu(const Arguments& arguments);
Figures busy_mpi(const Arguments& arguments);
Figures federates(const Arguments& arguments);
Figures record(const Arguments& arguments);
Figures replicate(const Arguments& arguments);
Figures connect_by_radius(const Arguments& arguments);
Figures average(const Arguments& arguments);
Figures ode(const Arguments& arguments);

}  // namespace simweft::bench
