#include "simweft/devs/event_list.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "simweft/core/random.hpp"

namespace simweft {
namespace {

/// Runs `count` items beside a std::set. Each is rescheduled when it comes up, and at each time so are fewer
/// than `others` more.
void compare_with_set(std::size_t count, std::uint64_t others,
                      const std::function<Duration(Random&)>& delay) {
  Random random(count, 0);
  EventList<std::size_t> list;
  std::set<std::pair<Time, std::size_t>> expected;
  std::vector<Time> next(count, never);
  Time now;
  const auto schedule = [&](std::size_t item) {
    expected.erase({next[item], item});
    next[item] = now + 1ns + delay(random);
    expected.emplace(next[item], item);
    list.push(next[item], item);
  };
  const auto due = [&](Time time, std::size_t item) { return next[item] == time; };
  for (std::size_t item = 0; item < count; ++item) schedule(item);
  for (int events = 0; events < 6000;) {
    list.prune(count, due);
    now = list.next(due);
    ASSERT_EQ(now, expected.begin()->first);
    std::set<std::size_t> taken;
    list.pop(now, [&](std::size_t item) {
      if (due(now, item)) taken.insert(item);
    });
    for (const std::size_t item : taken) schedule(item);
    ASSERT_GT(expected.begin()->first, now) << "an event was left behind";
    for (std::uint64_t i = random.below(others); i > 0; --i) schedule(random.below(count));
    events += static_cast<int>(taken.size());
  }
}

TEST(EventList, GivesEventsInOrderWhateverTheirSpread) {
  const std::vector<std::function<Duration(Random&)>> delays{
      [](Random& random) { return random.exponential(Duration(1s)); },
      [](Random& random) { return Duration(1s) * random.below(3) + Duration(1s) - 1ns; },
      [](Random& random) {
        return random.chance(0.99) ? Duration(1s) - 1ns : random.exponential(Duration(1s));
      },
      [](Random& random) { return Duration::from_ns(static_cast<std::int64_t>(random.below(70))); },
      [](Random& random) { return random.chance(0.9) ? random.exponential(Duration(1us)) : Duration(24h); },
      [](Random& random) { return Duration::rounded(std::exp(random.uniform(0, 33))); },
  };
  for (std::size_t spread = 0; spread < delays.size(); ++spread) {
    for (const std::size_t count : {3, 50, 3000}) {
      SCOPED_TRACE(::testing::Message() << "spread " << spread << ", " << count << " items");
      compare_with_set(count, 4, delays[spread]);
    }
    compare_with_set(5000, 12, delays[spread]);
  }
}

TEST(EventList, ForgetsAnEventThatIsPushedAgainAndAgain) {
  EventList<int> list;
  const auto due = [](Time, int) { return true; };
  for (int i = 0; i < 10'000; ++i) {
    list.push(1h, 7);
    list.prune(1, due);
  }
  int copies = 0;
  list.pop(list.next(due), [&](int) { ++copies; });
  EXPECT_GE(copies, 1);
  EXPECT_LT(copies, 100);
  EXPECT_EQ(list.next(due), never);
}

}  // namespace
}  // namespace simweft
