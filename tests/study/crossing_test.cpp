#include "simweft/study/crossing.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "simweft/core/random.hpp"

namespace simweft::study {
namespace {

using Verdict = Crossing::Verdict;
using Response = std::function<double(double value, std::size_t case_number, Random& random)>;

/// With `common`, a replication draws the same numbers at every value, as a scenario's does.
Crossing search(const Question& question, const Response& response, std::uint64_t seed = 0,
                bool common = true) {
  return find_crossing(question, [&](std::span<const Trial> trials) {
    std::vector<double> responses;
    for (const Trial& trial : trials) {
      Random random(seed, trial.replication);
      if (!common) random = random.derive(std::to_string(trial.value));
      responses.push_back(response(trial.value, trial.case_number, random));
    }
    return responses;
  });
}

struct KnownRoot {
  const char* name;
  Question question;
  double root;
  Response response;
};

const Question rising{.range = {0, 10}, .target = {3.7, true}, .tolerance = 0.05, .max_runs = 2000};

// In each, one run's noise at the root is ten or more times what the mean changes by within the tolerance.
const KnownRoot noisy_responses[] = {
    {"normal", rising, 3.7, [](double x, auto, Random& random) { return random.normal(x, 3); }},
    {"skewed", rising, 3.7, [](double x, auto, Random& random) { return random.exponential(x); }},
    {"lognormal", rising, 3.7,
     [](double x, auto, Random& random) { return x * std::exp(random.normal(-0.5, 1)); }},
    {"coin",
     {.range = {0, 10}, .target = {0.5, true}, .tolerance = 0.05, .max_runs = 2000},
     3.7,
     [](double x, auto, Random& random) { return random.chance(1 / (1 + std::exp(3.7 - x))) ? 1.0 : 0.0; }},
    {"falling",
     {.range = {0.01, 100, "", true}, .target = {2}, .tolerance = 0.05, .max_runs = 2000},
     0.25,
     [](double x, auto, Random& random) { return random.normal(1 / std::sqrt(x), 1); }},
};

TEST(Crossing, ItsIntervalCoversTheRootUnderHeavyNoise) {
  for (const auto& [name, question, root, response] : noisy_responses) {
    for (const bool common : {true, false}) {
      int covered = 0;
      double widths = 0;
      for (std::uint64_t seed = 0; seed < 200; ++seed) {
        const Crossing found = search(question, response, seed, common);
        EXPECT_LE(found.runs, question.max_runs);
        if (found.verdict == Verdict::found && found.low <= root && root <= found.high) ++covered;
        widths += (found.high - found.low) / root;
      }
      const std::string trial = std::string(name) + (common ? "_common" : "_apart");
      RecordProperty(trial, std::to_string(covered) + " covered, width " + std::to_string(widths / 200));
      EXPECT_GE(covered, 180) << trial;
      // Coverage alone could be had by answering with the whole range.
      EXPECT_LT(widths / 200, 0.7) << trial;
    }
  }
}

TEST(Crossing, FindsTheStepOfALinkBudgetInFewRuns) {
  constexpr double least_power = 0.0587;
  const Question question{.range = {0.01, 1, "W", true}, .target = {1000}, .max_runs = 400};
  for (const double fading_db : {0.0, 0.1}) {
    const auto first_loss = [&](double power, auto, Random& random) {
      const bool heard = 10 * std::log10(power / least_power) + random.normal(0, fading_db) >= 0;
      return heard ? random.normal(300, 60) : random.normal(3000, 400);
    };
    std::uint64_t most = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      const Crossing found = search(question, first_loss, seed);
      ASSERT_EQ(found.verdict, Verdict::found);
      EXPECT_NEAR(found.value, least_power, 0.05 * least_power);
      EXPECT_TRUE(found.met_above);
      EXPECT_TRUE(found.precise || fading_db > 0);
      most = std::max(most, found.runs);
    }
    RecordProperty("most_runs_" + std::to_string(fading_db), static_cast<int>(most));
    EXPECT_LE(most, fading_db > 0 ? 400U : 150U);
  }
}

TEST(Crossing, SpendsItsRunsWhereTheDecisionIsClose) {
  const Crossing found = search(rising, [](double x, auto, Random& random) { return random.normal(x, 1); });
  std::uint64_t near = 0;
  for (const auto& visit : found.path) near += std::abs(visit.value - 3.7) < 1 ? visit.responses.count() : 0;
  EXPECT_GT(near, found.runs * 3 / 4);
}

TEST(Crossing, BisectsAResponseWithoutNoise) {
  const Crossing found = search({.range = {0, 10}, .target = {2, true}, .tolerance = 1e-6},
                                [](double x, auto, auto&) { return x * x; });
  EXPECT_NEAR(found.value, std::sqrt(2), 2e-6);
  EXPECT_LT(found.runs, 50U);
}

TEST(Crossing, FindsTheEdgeOfAResponseThatStaysOnTheThreshold) {
  const Crossing found =
      search({.range = {0, 10}, .target = {0}}, [](double x, auto, auto&) { return std::max(0.0, 6.3 - x); });
  EXPECT_NEAR(found.value, 6.3, 0.02 * 6.3);
}

TEST(Crossing, FindsARootAtZeroAndBelow) {
  for (const double root : {0.0, -3.3}) {
    const Crossing found =
        search({.range = {-10, 7}, .target = {root, true}}, [](double x, auto, auto&) { return x; });
    EXPECT_TRUE(found.precise);
    EXPECT_NEAR(found.value, root, 0.02 * std::abs(root) + 1e-6);
  }
}

TEST(Crossing, GivesTheFirstWholeNumberThatMeetsTheTarget) {
  const auto response = [](double x, auto, Random& random) {
    EXPECT_EQ(x, std::round(x));
    return random.normal(x, 0.5);
  };
  for (const bool above : {true, false}) {
    const Crossing found = search({.range = {1, 40, "", true, true}, .target = {12.5, above}}, response);
    EXPECT_EQ(found.value, above ? 13 : 12);
    EXPECT_EQ(found.low, found.high);
  }
}

TEST(Crossing, NamesTheCaseThatBinds) {
  Question question = rising;
  question.cases = 3;
  const Crossing found = search(question, [](double x, std::size_t number, Random& random) {
    return random.normal(x - (number == 1 ? 2 : 0), 0.3);
  });
  EXPECT_NEAR(found.value, 5.7, 0.3);
  EXPECT_EQ(found.binding, 1U);
}

TEST(Crossing, SaysWhenThereIsNoSingleCrossing) {
  const auto verdict = [](double (*mean)(double)) {
    return search(rising, [&](double x, auto, Random& random) { return random.normal(mean(x), 0.5); })
        .verdict;
  };
  EXPECT_EQ(verdict([](double x) { return 5 + x; }), Verdict::met_everywhere);
  EXPECT_EQ(verdict([](double x) { return x / 10; }), Verdict::met_nowhere);
  EXPECT_EQ(verdict([](double x) { return 8 - (x - 5) * (x - 5); }), Verdict::not_monotonic);
  EXPECT_EQ(verdict([](double) { return 3.7; }), Verdict::undecided);
}

TEST(Crossing, WarnsOfAResponseThatTurnsOnOneSideOfTheTarget) {
  const Crossing found = search(rising, [](double x, auto, auto&) { return 20 - (x - 6) * (x - 6); });
  EXPECT_EQ(found.verdict, Verdict::found);
  EXPECT_TRUE(found.turns);
}

}  // namespace
}  // namespace simweft::study
