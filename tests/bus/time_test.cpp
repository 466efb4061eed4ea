#include <gtest/gtest.h>

#include <latch>

#include "puppet.hpp"
#include "random_system.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

TEST(Time, DecimalPeriodsNeverDrift) {
  struct Coincidences final : Observer {
    void sent(Tag tag, Endpoint, const Value&) override {
      if (std::exchange(latest, tag) == tag && tag.time > Time{}) ++count;
    }
    Tag latest;
    int count = 0;
  } shared;
  Stage stage;
  stage.add("fast", 0s, parse_duration("0.1 s"));
  stage.add("slow", 0s, parse_duration("0.3 s"));
  Bus bus(stage.scheme, stage.monitor);
  bus.observe(shared);
  bus.run(30'000s);
  EXPECT_EQ(shared.count, 100'000);
}

TEST(Time, UntilIsInclusive) {
  Stage stage;
  for (const char* name : {"a", "b", "c"}) stage.add(name, 10s, 1ns);
  const Outcome outcome = stage.run(10s);
  EXPECT_EQ(stage.log.messages.size(), 3U);
  EXPECT_EQ(outcome.status, Status::finished);
  EXPECT_EQ(outcome.time, 10s);
}

TEST(Time, NothingRunsPastUntilAndLateDeliveriesWait) {
  Stage stage;
  stage.add("source", 950ms);
  Puppet& stepped = stage.add("stepped", 0s, 300ms, 300ms);
  stage.link("source", "stepped");
  EXPECT_EQ(stage.run(1s).undelivered, 1U);
  EXPECT_EQ(stage.log.messages.back().tag.time, 950ms);
  EXPECT_EQ(stage.run(2s).undelivered, 0U);
  EXPECT_EQ(stepped.heard, Lines{"1.2 s: 0.95"});
}

TEST(Time, ARunEndsWhenNothingIsScheduled) {
  Stage stage;
  stage.add("once", 1s);
  EXPECT_EQ(stage.run(never).status, Status::finished);
  EXPECT_EQ(Stage().run(1s).status, Status::finished);
}

TEST(Time, AnInputWakesItsReceiverUnlessThatIsStepped) {
  Stage stage;
  stage.add("source", 7s);
  Puppet& eager = stage.add("eager", 100s);
  Puppet& asleep = stage.add("asleep");
  Puppet& stepped = stage.add("stepped", 100s, never, 100s);
  for (const char* name : {"eager", "asleep", "stepped"}) stage.link("source", name);
  stage.run(200s);
  EXPECT_EQ(eager.heard, Lines{"7 s: 7.0"});
  EXPECT_EQ(asleep.heard, Lines{"7 s: 7.0"});
  EXPECT_EQ(stepped.heard, Lines{"100 s: 7.0"});
}

TEST(Time, AnImmediateReplyComesOneMicrostepLater) {
  Stage stage;
  Puppet& asker = stage.add("asker", 5s);
  Puppet& stepped = stage.add("stepped", never, never, 5s);
  stage.add("answerer").replies = 1;
  stage.link("asker", "answerer");
  stage.link("answerer", "asker");
  stage.link("answerer", "stepped");
  stage.run(20s);
  EXPECT_EQ(asker.heard, Lines{"5 s, microstep 1: 5.0"});
  EXPECT_EQ(stepped.heard, Lines{"10 s: 5.0"});
}

TEST(Time, InputsAreOrderedByTagSentThenNameThenLink) {
  Stage stage;
  stage.add("b", 2s).say = [](Tag) { return 3.0; };
  stage.add("Z", 2s).say = [](Tag) { return 2.0; };
  stage.add("early", 1s);
  Puppet& sink = stage.add("sink");
  stage.link("b", "sink", {.expression = "x + 10"});
  stage.link("b", "sink");
  stage.link("Z", "sink");
  stage.link("early", "sink", {.delay = 1s});
  stage.run(2s);
  EXPECT_EQ(sink.heard, (Lines{"2 s: 1.0", "2 s: 2.0", "2 s: 13.0", "2 s: 3.0"}));
}

TEST(Time, OverflowOnALinkFailsAtTheSendersTag) {
  const Time last = Time::from_ns(never.ns() - 1);
  for (const bool by_step : {false, true}) {
    Stage stage;
    stage.add("late", last);
    stage.add("sink", never, never, by_step ? 1s : 0s);
    stage.link("late", "sink", {.delay = by_step ? 0ns : 2ns});
    EXPECT_TRUE(mentions(stage.failure(last), {"late at", "late.out to sink.in", "overflows"}));
    EXPECT_EQ(stage.run(last).time, last);
  }
}

TEST(Time, ANextEventOutsideTheRulesIsAnError) {
  for (const Tag bad : {Tag{3s, 0}, Tag{5s, 0}, Tag{5s, 2}, Tag{6s, 1}, Tag{-2s, 0}}) {
    Stage stage;
    Puppet& puppet = stage.add("odd", 5s);
    puppet.on_step = [&](Tag) { puppet.next = bad; };
    EXPECT_TRUE(mentions(stage.failure(10s), {"odd at 5 s", "next event at " + to_string(bad)}));
  }
  Stage stage;
  stage.add("odd", -2s);
  EXPECT_TRUE(mentions(stage.failure(10s), {"odd at 0 s", "-2 s"}));
}

TEST(Loops, AnEndlessEchoNamesThoseInItAndAFiniteOneEnds) {
  for (const int replies : {1'000'000, 50}) {
    Stage stage;
    stage.options.max_microsteps = 2000;
    stage.add("ping", 5s).replies = replies;
    Puppet& pong = stage.add("pong");
    pong.replies = replies;
    pong.models = {"inner.echo"};
    stage.add("bystander", 5s);
    stage.link("ping", "pong");
    stage.link("pong", "ping");
    const std::string failure = stage.failure(10s);
    EXPECT_TRUE(replies == 50
                    ? mentions(failure, {"no failure"})
                    : mentions(failure, {"at 5 s", "loop of ping, pong.inner.echo\n", "max_microsteps"}));
  }
}

TEST(Loops, TheSmallestLimitsStillNameTheLoop) {
  for (const std::uint64_t limit : {0U, 1U, 2U}) {
    Stage stage;
    stage.options.max_microsteps = limit;
    stage.add("spinner", 1s, 0s);
    EXPECT_TRUE(mentions(stage.failure(10s), {"loop of spinner"}));
    EXPECT_EQ(stage.log.messages.size(), limit + 1);
  }
}

TEST(Failures, TheLeastTagThenNameIsReportedAndEarlierTagsAreKept) {
  Stage stage;
  stage.add("b", 0s, 1s).say = [](Tag tag) { return tag.time < 3s ? 0.0 : throw Error("b gave up"); };
  stage.add("a", 0s, 1s).on_step = [](Tag tag) {
    if (tag.time == 3s) throw std::runtime_error("a gave up");
  };
  EXPECT_EQ(stage.failure(10s), "a at 3 s: a gave up");
  EXPECT_EQ(stage.log.messages.size(), 6U);
  EXPECT_EQ(stage.failure(20s), "a at 3 s: a gave up");
  EXPECT_EQ(stage.bus().finish().time, 3s);
}

TEST(Failures, ADeadSimulatorEndsTheRunThoughItsTurnHasNotCome) {
  Stage stage;
  stage.add("busy", 0s, 1s);
  stage.add("remote");
  const Monitor::Watch watch(stage.monitor, "remote", [] { throw Error("killed by signal 9"); });
  EXPECT_TRUE(mentions(stage.failure(never), {"remote", "signal 9"}));
}

TEST(Failures, AnObserverOrTheLastCallCanFailTheRun) {
  struct Full final : Observer {
    void sent(Tag tag, Endpoint, const Value&) override {
      if (tag.time == 2s) throw Error("the disk is full");
    }
  } full;
  for (const auto grants : {BusOptions::Grants::lockstep, BusOptions::Grants::horizons}) {
    Stage stage;
    stage.options.grants = grants;
    stage.add("source", 0s, 1s);
    stage.bus().observe(full);
    EXPECT_EQ(stage.failure(10s), "at 2 s: the disk is full");
  }
  Stage stage;
  stage.add("messy", 0s).on_finish = [] { throw Error("exit status 3"); };
  EXPECT_EQ(stage.run(10s).status, Status::finished);
  EXPECT_STREQ(stage.bus().finish().failure->what(), "messy at 10 s: exit status 3");
}

TEST(Failures, AnInterruptionKeepsWholeTags) {
  for (const auto grants : {BusOptions::Grants::lockstep, BusOptions::Grants::horizons}) {
    Stage stage;
    stage.options.grants = grants;
    stage.add("a", 0s, 1s);
    stage.add("b", 0s, 1s).on_step = [&](Tag tag) { stage.stop = tag.time >= 3s; };
    const Outcome outcome = stage.run(never);
    EXPECT_EQ(outcome.status, Status::interrupted);
    EXPECT_GT(outcome.time, 3s);
    EXPECT_EQ(stage.log.messages.size(), 2 * outcome.time.seconds());
  }
}

TEST(Threads, SimulatorsWhoseHorizonsOverlapRunAtTheSameTime) {
  Stage stage;
  stage.options = {.threads = 2, .grants = BusOptions::Grants::horizons};
  std::latch both(2);
  for (const char* name : {"a", "b"}) {
    stage.add(name, name[0] == 'a' ? 1s : 2s).on_step = [&](Tag tag) {
      if (tag.time <= 2s) both.arrive_and_wait();
    };
  }
  stage.link("a", "b", {.delay = 5s});
  stage.link("b", "a", {.delay = 5s});
  EXPECT_EQ(stage.run(10s).status, Status::finished);
}

TEST(Digest, CoversWhatIsSentAndNothingElse) {
  const auto digest = [](const std::string& name, Time time, const Value& value, bool with_sink) {
    Stage stage;
    if (with_sink) stage.add("sink");
    stage.add(name, time).say = [&](Tag) { return value; };
    if (with_sink) stage.link(name, "sink");
    return stage.run(10s).digest;
  };
  const std::string plain = digest("a", 1s, 1.0, false);
  EXPECT_EQ(digest("a", 1s, 1.0, true), plain);
  EXPECT_NE(digest("b", 1s, 1.0, false), plain);
  EXPECT_NE(digest("a", 2s, 1.0, false), plain);
  EXPECT_NE(digest("a", 1s, 2.0, false), plain);
}

TEST(Outcome, SaysWhereTheWallTimeWent) {
  Stage stage;
  stage.add("slow", 0s, 1s).on_step = [](Tag) {
    for (const auto end = std::chrono::steady_clock::now() + 2ms; std::chrono::steady_clock::now() < end;)
      continue;
  };
  stage.add("idle");
  const Outcome outcome = stage.run(4s);
  ASSERT_EQ(outcome.wall_seconds.size(), 2U);
  EXPECT_GE(outcome.wall_seconds[0], 0.01);
}

TEST(Tracing, ShowsDeliveriesDropsAndStatesInItsWindow) {
  Stage stage;
  stage.add("a", 0s, 2s).state = "ready";
  stage.add("b", 2s);
  stage.link("a", "b", {.delay = 2s});
  TraceLog trace(stage.scheme);
  stage.bus().trace(trace, 1s, 3s);
  stage.run(3s);
  stage.bus().finish();
  EXPECT_EQ(trace.lines, (Lines{"2 s: dropped 2.0 from b.out", "2 s: a is \"ready\"",
                                "2 s: delivered 0.0 from a.out at 0 s to b.in", "2 s: b is null",
                                "4 s: undelivered 2.0 from a.out at 2 s to b.in"}));
}

TEST(Saving, NamesThoseThatCannotAndRefusesAnotherSystem) {
  Stage stage;
  Puppet& a = stage.add("a");
  Puppet& b = stage.add("b");
  stage.run(1s);
  EXPECT_ERROR(stage.bus().save(), "a, b cannot be saved");
  a.state = b.state = 0;
  const Value saved = stage.bus().save();
  EXPECT_ERROR(stage.bus().restore(saved), "has begun");

  Stage other;
  other.add("a");
  other.add("b");
  other.link("a", "b");
  EXPECT_ERROR(other.bus().restore(saved), "other simulators or links");
  EXPECT_ERROR(other.bus().restore(Value::record({{"format", 2}})), "format 2");
}

}  // namespace
}  // namespace simweft::test
