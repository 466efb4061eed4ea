#include <gtest/gtest.h>

#include "random_system.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft::test {
namespace {

using Grants = BusOptions::Grants;

/// A random system on a bus, with all that comes out of it.
struct RandomRun {
  RandomRun(std::uint64_t seed, Grants grants, unsigned threads = 1)
      : scheme(random_system(seed)),
        trace(scheme),
        bus(scheme, monitor, {random_max_microsteps, threads, grants}) {
    bus.observe(log);
  }

  CouplingScheme scheme;
  Monitor monitor;
  SentLog log;
  TraceLog trace;
  Bus bus;
};

constexpr std::pair<Grants, unsigned> other_ways[] = {
    {Grants::horizons, 1}, {Grants::horizons, 2}, {Grants::alternating, 1}, {Grants::automatic, 2}};

TEST(RandomSystems, MatchTheReferenceHoweverTimeIsGranted) {
  int finished = 0;
  int looped = 0;
  int failed = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    CouplingScheme scheme = random_system(seed);
    const ReferenceRun expected = run_reference(scheme, random_until, random_max_microsteps);
    ++(expected.failed_at == never_tag ? finished : expected.failed.empty() ? looped : failed);

    RandomRun lockstep(seed, Grants::lockstep);
    const Outcome outcome = lockstep.bus.run(random_until);
    ASSERT_EQ(lockstep.log.messages, expected.messages);
    ASSERT_EQ(outcome.undelivered, expected.undelivered);
    ASSERT_EQ(outcome.failure ? outcome.failure->tag() : never_tag, expected.failed_at);
    ASSERT_EQ(outcome.failure ? outcome.failure->source() : "", expected.failed);

    for (const auto& [grants, threads] : other_ways) {
      RandomRun other(seed, grants, threads);
      ASSERT_EQ(summary(other.bus.run(random_until)), summary(outcome));
      ASSERT_EQ(other.log.messages, expected.messages);
    }
  }
  EXPECT_GT(finished, 150);
  EXPECT_GT(looped, 10);
  EXPECT_GT(failed, 30);
}

TEST(RandomSystems, AreTracedAlikeHoweverTimeIsGranted) {
  for (std::uint64_t seed = 1000; seed < 1030; ++seed) {
    SCOPED_TRACE(seed);
    const auto traced = [&](Grants grants, unsigned threads) {
      RandomRun run(seed, grants, threads);
      run.bus.trace(run.trace, 3s, 9s);
      run.bus.run(10s);
      run.trace.lines.push_back(summary(run.bus.finish()));
      return run.trace.lines;
    };
    const std::vector<std::string> expected = traced(Grants::lockstep, 1);
    ASSERT_EQ(expected.back(), summary(RandomRun(seed, Grants::lockstep).bus.run(10s)));
    for (const auto& [grants, threads] : other_ways) ASSERT_EQ(traced(grants, threads), expected);
  }
}

TEST(RandomSystems, CarryOnAfterAPauseOrARestore) {
  for (std::uint64_t seed = 2000; seed < 2080; ++seed) {
    SCOPED_TRACE(seed);
    RandomRun whole(seed, Grants::lockstep);
    const Outcome expected = whole.bus.run(random_until);
    if (expected.time <= 20s) continue;

    RandomRun paused(seed, Grants::horizons);
    std::vector<Sent> messages;
    std::string saved;
    for (const Time until : {Time(500ms * (seed % 20)), Time(20s), random_until}) {
      RandomRun part(seed, seed % 2 == 0 ? Grants::lockstep : Grants::horizons);
      if (std::string_view bytes = saved; !bytes.empty()) part.bus.restore(decode(bytes));
      const std::string outcome = summary(part.bus.run(until));
      ASSERT_EQ(outcome, summary(paused.bus.run(until)));
      messages.insert(messages.end(), part.log.messages.begin(), part.log.messages.end());
      saved.clear();
      if (until < random_until) encode(saved, part.bus.save());
    }
    ASSERT_EQ(summary(paused.bus.run(random_until)), summary(expected));
    ASSERT_EQ(paused.log.messages, whole.log.messages);
    ASSERT_EQ(messages, whole.log.messages);
  }
}

}  // namespace
}  // namespace simweft::test
