#include "hypercube.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace simweft::study {
namespace {

/// For each range, the part in which each point lies.
using Strata = std::vector<std::vector<double>>;

Strata shuffled_strata(std::size_t ranges, std::size_t count, Random& random) {
  Strata strata(ranges, std::vector<double>(count));
  for (std::vector<double>& parts : strata) {
    std::iota(parts.begin(), parts.end(), 0.0);
    // std::shuffle differs between standard libraries.
    for (std::size_t i = count; i > 1; --i) std::swap(parts[i - 1], parts[random.below(i)]);
  }
  return strata;
}

double least_squared_distance(const Strata& strata, std::size_t count) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t b = 1; b < count; ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      double squares = 0;
      for (const std::vector<double>& parts : strata)
        squares += (parts[a] - parts[b]) * (parts[a] - parts[b]);
      least = std::min(least, squares);
    }
  }
  return least;
}

Strata spread_strata(std::size_t ranges, std::size_t count, Random& random) {
  constexpr std::size_t most_tries = 100;
  constexpr std::size_t most_work = 20'000'000;
  Strata best = shuffled_strata(ranges, count, random);
  double widest = 0;
  for (std::size_t tries = std::min(most_tries, most_work / (count * count * ranges)); tries > 0; --tries) {
    Strata next = shuffled_strata(ranges, count, random);
    if (const double gap = least_squared_distance(next, count); gap > widest) {
      widest = gap;
      best = std::move(next);
    }
  }
  return best;
}

}  // namespace

std::vector<std::vector<double>> latin_hypercube(std::span<const Range> ranges, std::size_t count,
                                                 Random random) {
  // A value may move this share of its part, so that it has few digits.
  constexpr double slack = 0.02;
  Strata values = spread_strata(ranges.size(), count, random);
  const auto parts = static_cast<double>(count);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    Range range = ranges[i];
    // Each whole number stands for the stretch up to the next, so that the ends get their full share.
    if (range.whole) range.high += 1;
    for (double& value : values[i]) {
      const double position = (value + random.uniform(2 * slack, 1 - 2 * slack)) / parts;
      value = range.whole ? std::floor(range.value(position)) : range.round_value(position, slack / parts);
    }
  }
  return values;
}

}  // namespace simweft::study
