#pragma once

#include <cstdint>
#include <optional>

#include "simweft/core/fields.hpp"

namespace simweft {

/// The number that Student's t with `freedom` degrees of freedom stays below with this probability.
double student_t_quantile(double probability, double freedom);

/// The mean and spread of a sample, built up one number at a time.
class Moments {
 public:
  void add(double number) {
    const double step = number - mean_;
    mean_ += step / static_cast<double>(++count_);
    squares_ += step * (number - mean_);
  }

  std::uint64_t count() const { return count_; }
  /// Nothing for an empty sample.
  std::optional<double> mean() const;
  /// The unbiased variance; nothing for fewer than two numbers.
  std::optional<double> variance() const;
  /// Half the width of the mean's Student's t interval; nothing for fewer than two numbers.
  std::optional<double> half_width(double confidence = 0.95) const;

 private:
  std::uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;

 public:
  SIMWEFT_FIELDS(count_, mean_, squares_)
};

}  // namespace simweft
