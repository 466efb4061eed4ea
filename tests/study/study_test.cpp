#include "simweft/study/study.hpp"

#include <gtest/gtest.h>

#include "simweft/core/json.hpp"

namespace simweft::study {
namespace {

const ScenarioFile& ticking() {
  static const ScenarioFile file("ticking.toml", R"(
    format = 1
    parameters.gap = "1 s"
    run.until = "20 s"
    simulators.clock = { kind = "devs", model = "std.Source", params = { interval = "$gap", distribution = "exponential" } }
    measures.ticks = { count = "clock.out" }
    study = { replications = 40, factors.gap = ["1 s", "2 s"] }
  )");
  return file;
}

TEST(Study, AnotherFunctionCanMakeItsRuns) {
  std::atomic<int> calls = 0;
  Progress progress;
  const Replicate counted = [&](const Scenario& scenario, Monitor& monitor, const RunOptions& options) {
    ++calls;
    return simweft::Run(scenario, monitor, options).execute();
  };
  const Summary summary =
      run_study(ticking(), {}, {.threads = 4, .replicate = counted, .progress = &progress});
  EXPECT_EQ(calls, 80);
  EXPECT_EQ(progress.ended, 80U);
  EXPECT_EQ(to_json(describe(summary)), to_json(describe(run_study(ticking(), {}, {.threads = 1}))));
}

TEST(Study, WhatARunThrowsIsItsFailure) {
  const Replicate fragile = [](const Scenario& scenario, Monitor& monitor, const RunOptions& options) {
    if (options.replication == 7) throw Error("the federation is gone");
    return simweft::Run(scenario, monitor, options).execute();
  };
  const Summary summary = run_study(ticking(), {}, {.replicate = fragile});
  ASSERT_EQ(summary.failures.size(), 2U);
  EXPECT_EQ(summary.failures[1].replication, 7U);
  EXPECT_NE(summary.failures[1].cause.find("the federation is gone"), std::string::npos);
  EXPECT_EQ(summary.points[0].measures[0].values.count(), 39U);
  EXPECT_EQ(summary.differences[0].failed, 1U);
}

}  // namespace
}  // namespace simweft::study
