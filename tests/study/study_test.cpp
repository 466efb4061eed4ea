#include "simweft/study/study.hpp"

#include <gtest/gtest.h>

#include "simweft/core/json.hpp"
#include "simweft/hla/link.hpp"
#include "support/errors.hpp"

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

TEST(Study, CountsItsRunsAndGivesOneSummaryOnAnyThreads) {
  Progress progress;
  const Summary summary = run_study(ticking(), {}, {.threads = 4, .progress = &progress});
  EXPECT_EQ(progress.ended, 80U);
  EXPECT_EQ(to_json(describe(summary)), to_json(describe(run_study(ticking(), {}, {.threads = 1}))));
}

TEST(Study, AnAbsentRtiIsOneErrorBeforeAnyRun) {
  const RtiOptions absent{
      .connect = []() -> std::unique_ptr<hla::RtiLink> { throw Error("the RTI is gone"); }};
  EXPECT_ERROR(run_study(ticking(), {}, {.rti = absent}), "the RTI is gone");
}

}  // namespace
}  // namespace simweft::study
