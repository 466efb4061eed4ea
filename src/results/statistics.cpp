#include "simweft/results/statistics.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace simweft {

double student_t_quantile(double probability, double freedom) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return quantile(boost::math::students_t_distribution<double, InDoubles>(freedom), probability);
}

std::optional<double> Moments::mean() const { return count_ > 0 ? std::optional(mean_) : std::nullopt; }

std::optional<double> Moments::variance() const {
  return count_ > 1 ? std::optional(squares_ / static_cast<double>(count_ - 1)) : std::nullopt;
}

std::optional<double> Moments::half_width(double confidence) const {
  if (count_ < 2) return std::nullopt;
  const auto n = static_cast<double>(count_);
  return student_t_quantile((1 + confidence) / 2, n - 1) * std::sqrt(*variance() / n);
}

}  // namespace simweft
