#include "simweft/bus/ranks.hpp"

#include <gtest/gtest.h>

#include "puppet.hpp"
#include "random_system.hpp"
#include "support/errors.hpp"
#include "support/thread_ranks.hpp"

namespace simweft::test {
namespace {

TEST(Ranks, GiveTheResultOfOneProcess) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const auto run = [&](Ranks* ranks) {
      CouplingScheme scheme = random_system(seed, ranks);
      Monitor monitor;
      SentLog log;
      TraceLog trace(scheme);
      Bus bus(scheme, monitor, {.max_microsteps = random_max_microsteps, .ranks = ranks});
      bus.observe(log);
      bus.trace(trace, 29s, 30s);
      trace.lines.push_back(summary(bus.run(10s)));
      bus.run(random_until);
      const Outcome outcome = bus.finish();
      trace.lines.push_back(summary(outcome));
      return std::tuple(outcome.status, trace.lines, log.messages);
    };
    const auto expected = run(nullptr);
    on_thread_ranks(1 + seed % 4, [&](Ranks& ranks) {
      const auto result = run(&ranks);
      EXPECT_EQ(std::get<Status>(result), std::get<Status>(expected));
      if (ranks.self() == 0) {
        EXPECT_EQ(result, expected);
      }
    });
  }
}

/// Rank 0 has `a` and rank 1 has `b`. Returns this rank's puppet, which sends once a second.
Puppet& split(Stage& stage, Ranks& ranks) {
  stage.options.ranks = &ranks;
  auto puppet = std::make_unique<Puppet>();
  Puppet& mine = *puppet;
  mine.next = {};
  mine.period = 1s;
  stage.scheme.add(ranks.self() == 0 ? "a" : "b", std::move(puppet), {}, ranks.self());
  stage.scheme.add(ranks.self() == 0 ? "b" : "a", stand_in(mine.declared), {}, 1 - ranks.self());
  return mine;
}

TEST(Ranks, ThatRunFarAheadAreHeldBack) {
  std::atomic<Time> fast_at;
  on_thread_ranks(2, [&](Ranks& ranks) {
    Stage stage;
    Puppet& mine = split(stage, ranks);
    if (ranks.self() == 1) {
      mine.on_step = [&](Tag tag) { fast_at = tag.time; };
    } else {
      mine.period = 1ns;
      mine.on_step = [&](Tag tag) { stage.stop = tag.time > 100us; };
    }
    EXPECT_EQ(stage.run(never).status, Status::interrupted);
  });
  EXPECT_LT(fast_at.load(), 80'000s);
}

TEST(Ranks, ADeathOnOneEndsTheWaitOnAnother) {
  std::atomic<bool> blocked = false;
  on_thread_ranks(2, [&](Ranks& ranks) {
    Stage stage;
    Puppet& mine = split(stage, ranks);
    const Monitor::Watch watch(stage.monitor, "a", [&] {
      if (ranks.self() == 0 && blocked) throw Error("killed by signal 9");
    });
    if (ranks.self() == 1) {
      mine.on_step = [&](Tag) {
        blocked = true;
        wait_until([] { return false; }, [&] { stage.monitor.waiting("b"); });
      };
    }
    EXPECT_TRUE(mentions(stage.failure(never), {"a at 0 s", "signal 9"}));
  });
}

TEST(Ranks, RefuseToRunDifferentSystems) {
  on_thread_ranks(2, [&](Ranks& ranks) {
    Stage stage;
    split(stage, ranks);
    if (ranks.self() == 1) stage.link("b", "a");
    EXPECT_TRUE(mentions(stage.failure(10s), {"different scenarios"}));
  });
}

}  // namespace
}  // namespace simweft::test
