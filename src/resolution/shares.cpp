#include "shares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "simweft/core/error.hpp"

namespace simweft::resolution {
namespace {

/// The units go out in falling order of this claim, which is that of the unit after the first `held`.
double claim_of(double weight, std::int64_t held) { return weight / (2 * static_cast<double>(held) + 1); }

std::vector<std::int64_t> apportion(std::int64_t total, const std::vector<double>& weights, double sum) {
  std::vector<std::int64_t> shares(weights.size());
  if (total == 0) return shares;

  // First give out every unit whose claim passes a bar. That misses the total by less than a unit a share.
  const double bar = sum / (2 * static_cast<double>(total));
  std::int64_t missing = total;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    std::int64_t& share = shares[i];
    share = std::llround(weights[i] / sum * static_cast<double>(total));
    while (share > 0 && claim_of(weights[i], share - 1) <= bar) --share;
    while (claim_of(weights[i], share) > bar) ++share;
    missing -= share;
  }

  // Then grant the strongest claims that are left, or take back the weakest that were granted.
  const int step = missing > 0 ? 1 : -1;
  std::priority_queue<std::pair<double, std::int64_t>> turns;
  const auto line_up = [&](std::size_t i) {
    if (step < 0 && shares[i] == 0) return;
    turns.emplace(step * claim_of(weights[i], shares[i] + std::min(step, 0)),
                  -step * static_cast<std::int64_t>(i));
  };
  for (std::size_t i = 0; i < weights.size() && missing != 0; ++i) line_up(i);
  for (; missing != 0; missing -= step) {
    const auto i = static_cast<std::size_t>(std::abs(turns.top().second));
    turns.pop();
    shares[i] += step;
    line_up(i);
  }
  return shares;
}

}  // namespace

std::vector<Value> split(const Value& total, std::span<const double> weights) {
  std::vector<double> sizes(weights.size());
  std::ranges::transform(weights, sizes.begin(), [](double weight) { return std::abs(weight); });
  if (std::ranges::count(sizes, 0.0) == std::ssize(sizes)) std::ranges::fill(sizes, 1);
  const double sum = std::accumulate(sizes.begin(), sizes.end(), 0.0);

  std::vector<Value> shares;
  shares.reserve(sizes.size());
  if (total.kind() == Kind::real) {
    for (const double size : sizes) shares.emplace_back(total.number() * (size / sum));
    return shares;
  }
  check_exact(total.number());
  for (const std::int64_t share : apportion(std::abs(total.integer()), sizes, sum)) {
    shares.push_back(total.kind() == Kind::unsigned_integer ? Value(static_cast<std::uint64_t>(share))
                                                            : Value(total.integer() < 0 ? -share : share));
  }
  return shares;
}

void check_exact(double whole) {
  if (std::abs(whole) > 1e15)
    throw Error("a whole number that is summed or split must lie within ±10^15", "declare it as a float");
}

}  // namespace simweft::resolution
