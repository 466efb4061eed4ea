#include "simweft/core/random.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <set>

namespace simweft {
namespace {

/// Kolmogorov and Smirnov's test at the 0.1% level.
void expect_distribution(const std::function<double(Random&)>& draw, double (*cumulative)(double)) {
  constexpr int count = 20'000;
  Random random(42, 0);
  std::multiset<double> draws;
  for (int i = 0; i < count; ++i) draws.insert(draw(random));
  double distance = 0;
  double rank = 0;
  for (const double x : draws) distance = std::max(distance, std::abs(cumulative(x) - ++rank / count));
  EXPECT_LT(distance, 1.95 / std::sqrt(count));
}

TEST(Random, DrawsFollowTheirDistributions) {
  expect_distribution([](Random& r) { return r.uniform(2, 4); }, [](double x) { return x / 2 - 1; });
  expect_distribution([](Random& r) { return r.exponential(2.0); },
                      [](double x) { return 1 - std::exp(-x / 2); });
  expect_distribution([](Random& r) { return r.normal(1, 2); },
                      [](double x) { return std::erfc((1 - x) / std::sqrt(8)) / 2; });
  expect_distribution([](Random& r) { return r.triangular(0, 1, 4); },
                      [](double x) { return x < 1 ? x * x / 4 : 1 - (4 - x) * (4 - x) / 12; });
  expect_distribution([](Random& r) { return (static_cast<double>(r.below(7)) + r.uniform()) / 7; },
                      [](double x) { return x; });
}

TEST(Random, FirstDrawsOfNeighbouringStreamsAreUniform) {
  std::uint64_t n = 0;
  expect_distribution([&](Random& r) { return r.derive(n++).uniform(); }, [](double x) { return x; });
  expect_distribution([&](Random&) { return Random(n++, 0).uniform(); }, [](double x) { return x; });
  expect_distribution([&](Random&) { return Random(0, n++).uniform(); }, [](double x) { return x; });
}

TEST(Random, StreamsDependOnTheirPathAlone) {
  Random parent(1, 2);
  const std::uint64_t before = parent.derive("a").bits();
  parent.bits();
  EXPECT_EQ(parent.derive("a").bits(), before);
  const std::set<std::uint64_t> firsts{before, Random(2, 1).derive("a").bits(), parent.derive("b").bits(),
                                       parent.derive("a").derive("b").bits(),
                                       parent.derive("b").derive("a").bits()};
  EXPECT_EQ(firsts.size(), 5U);
}

}  // namespace
}  // namespace simweft
