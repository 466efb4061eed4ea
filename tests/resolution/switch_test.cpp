#include <fmt/format.h>

#include <cmath>
#include <set>

#include "rig.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/json.hpp"

namespace simweft::test {
namespace {

using formal::Cause;
using resolution::SwitchRequest;
using Lines = std::vector<std::pair<Time, Value>>;

const std::string sensed = R"(
  [objects.Unit]
  men = { type = "int", aggregate = "sum", default = 10 }
  x = { type = "float", aggregate = "mean", default = 0 }
  y = { type = "float", aggregate = "mean", default = 0 }
  [entities]
  class = "Unit"
  file = "units.csv"
  levels = ["side", "company", "platoon"]
  level = "company"
  period = "1 s"
  [simulators.sensor.publish.out]
  class = "Unit"
)";

/// Two sides of companies r0, r1… and b0, b1…, each of two platoons.
std::string two_sides(int companies) {
  std::string table = "id,parent\nred,\nblue,\n";
  for (int i = 0; i < companies; ++i)
    table += fmt::format("r{0},red\nr{0}a,r{0}\nr{0}b,r{0}\nb{0},blue\nb{0}a,b{0}\nb{0}b,b{0}\n", i);
  return table;
}

Value place(const std::string& id, double x, double y = 0) {
  return Value::record({{"id", id}, {"x", x}, {"y", y}});
}

/// The entities whose conditions hold at `time`.
std::set<std::string> met_at(Rig& rig, Time time) {
  std::set<std::string> met;
  for (const auto& [tag, value] : rig.sent_on("entities.switches")) {
    if (tag.time > time) break;
    const auto record = from_value<resolution::SwitchRecord>(value);
    record.cause == Cause::condition ? void(met.insert(record.entity)) : void(met.erase(record.entity));
  }
  return met;
}

TEST(Switches, JitterAtAThresholdSwitchesOnce) {
  for (const char* condition :
       {"when = 'x < 3000'", "when = 'x < 3000'\nrelease = 'x > 3500'",
        "when = 'x < 3000'\nrelease = 'x >= 3000'", "near = { entities = 'b0', within = 3000 }"}) {
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
      Random random(seed, 0);
      Rig rig(sensed + "[[switches]]\nentities = 'r0'\nlevel = 'platoon'\n" + condition, two_sides(1));
      Lines moves;
      for (int i = 0; i < 200; ++i)
        moves.emplace_back(1s * i, place("r0", 3000 + random.uniform(1, 400) * (i % 2 == 0 ? 1 : -1)));
      rig.add_script("sensor", moves);
      rig.run(300s);
      EXPECT_EQ(rig.switches().size(), 1U) << condition;
    }
  }
}

TEST(Switches, AConditionEndsOnceItsReleaseHasLastedTheDwell) {
  Rig rig(sensed +
              "[[switches]]\nentities = 'r0'\nlevel = 'platoon'\nwhen = 'x < 0'\nrelease = 'x > 5'\ndwell = "
              "'10 s'",
          two_sides(1));
  rig.add_script("sensor",
                 {{1s, place("r0", -1)}, {2s, place("r0", 6)}, {11s, place("r0", 4)}, {20s, place("r0", 6)}});
  rig.run(100s);
  EXPECT_EQ(met_at(rig, 29s).size(), 1U);
  EXPECT_TRUE(met_at(rig, 30s).empty());
  EXPECT_EQ(rig.switches().back().level, "company");
}

TEST(Switches, NearnessMatchesAllPairsAndChainsOnlyIfAsked) {
  constexpr int companies = 12;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const bool chain = seed % 2 == 1;
    Random random(seed, 0);
    Rig rig(
        sensed +
            fmt::format(
                "[[switches]]\nentities = 'red'\neach = 'company'\nlevel = 'platoon'\ndwell = 0\n"
                "near = {{ entities = 'blue', each = 'company', within = 100, beyond = 130, chain = {} }}",
                chain),
        two_sides(companies));
    std::map<std::string, std::pair<double, double>> places;
    std::vector<std::set<std::string>> expected;
    Lines moves;
    for (int step = 0; step < 30; ++step) {
      for (int i = 0; i < 2 * companies; ++i) {
        const std::string id = fmt::format("{}{}", i % 2 == 0 ? 'r' : 'b', i / 2);
        if (step > 0 && random.chance(0.85)) continue;
        const auto [x, y] = places[id] = {random.uniform(-400, 400), random.uniform(-400, 400)};
        moves.emplace_back(1s * step, place(id, x, y));
      }
      std::set<std::string> met;
      for (int round = 0; round < companies; ++round) {
        for (const auto& [id, own] : places) {
          const double limit = step > 0 && expected.back().contains(id) ? 130 : 100;
          for (const auto& [other, there] : places) {
            const bool counts = other.starts_with('b') || (chain && other != id && met.contains(other));
            if (id.starts_with('r') && counts &&
                std::hypot(own.first - there.first, own.second - there.second) <= limit)
              met.insert(id);
          }
        }
      }
      expected.push_back(met);
    }
    rig.add_script("sensor", moves);
    rig.run(100s);
    for (int step = 0; step < 30; ++step)
      ASSERT_EQ(met_at(rig, 1s * step), expected[step]) << "seed " << seed << ", step " << step;
  }
}

TEST(Switches, RequestsAtOneTagResolveByRankThenFineness) {
  const std::vector<std::string> levels{"side", "company", "platoon"};
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed, 0);
    Rig rig(sensed +
                "[simulators.model.publish.out]\nclass = 'Switch'\n[[switches]]\nentities = 'r0'\nlevel = "
                "'platoon'\nwhen = 'x < 0'",
            two_sides(1));
    std::optional<std::uint64_t> winner;
    std::size_t requests = 1;
    for (const char* asker : {"host", "model"}) {
      Lines lines;
      std::optional<std::uint64_t> finest;
      for (auto count = random.below(3); count > 0; --count, ++requests) {
        const std::uint64_t level = random.below(3);
        finest = std::max(finest, std::optional(level));
        lines.emplace_back(5s, to_value(SwitchRequest{"r0", levels[level]}));
      }
      if (!winner) winner = finest;
      rig.add_script(asker, lines);
    }
    rig.add_script("sensor", {{5s, place("r0", -1)}});
    rig.run(10s);
    ASSERT_EQ(rig.switches().size(), requests);
    for (const auto& record : rig.switches()) {
      EXPECT_EQ(record.verdict == resolution::Verdict::refused, record.level != levels[winner.value_or(2)])
          << "seed " << seed;
    }
  }
}

TEST(Switches, OnlyTheHostBreaksAConditionsHold) {
  Rig rig(sensed +
              "[simulators.model.publish.out]\nclass = 'Switch'\n[[switches]]\nname = 'front'\nentities = "
              "'r0'\nlevel = 'platoon'\nwhen = 'x < 1'",
          two_sides(1));
  rig.add_script("sensor");
  rig.add_script("model", {{1s, to_value(SwitchRequest{"r0", "company"})}});
  rig.add_script("host", {{2s, to_value(SwitchRequest{"r0", "company"})}});
  rig.run(10s);
  EXPECT_EQ(rig.switches().at(1).reason, "front holds \"r0\" at a finer level");
  EXPECT_EQ(rig.switches().at(2).verdict, resolution::Verdict::done);
  EXPECT_EQ(rig.sent_on("entities.owners").back().value.at("entity").text(), "r0");
}

TEST(Switches, APeriodSwitchesOnItsOwn) {
  Rig rig(sensed +
              "[simulators.screen.subscribe.in]\nclass = 'Unit'\n[[switches]]\nentities = 'r0'\nperiod = '10 "
              "s'\nat = '20 s'",
          two_sides(1));
  Lines moves;
  for (int i = 0; i <= 60; ++i)
    moves.insert(moves.end(), {{1s * i, place("r0", i)}, {1s * i, place("b0", i)}});
  rig.add_script("sensor", moves);
  rig.add_script("screen");
  rig.run(60s);
  std::map<std::string, int> counts;
  for (const auto& [tag, view] : rig.sent_on("entities.screen.subscribe.in")) {
    EXPECT_DOUBLE_EQ(view.at("x").number(), tag.time.seconds());
    ++counts[view.at("id").text()];
  }
  EXPECT_EQ(counts, (std::map<std::string, int>{{"b0", 61}, {"r0", 25}}));
}

TEST(Entities, AWideWholeFollowsItsPartsAsTheyComeChangeAndGo) {
  Random random(1, 0);
  std::string table = "id,parent\nred,\n";
  std::map<std::string, std::int64_t> men;
  for (int i = 0; i < 250; ++i)
    table += fmt::format("p{},red\n", men.emplace(fmt::format("p{}", i), 10).first->first.substr(1));
  Lines updates;
  std::vector<std::int64_t> totals;
  for (int step = 0; step < 300; ++step) {
    const std::string id = random.chance(0.2)
                               ? fmt::format("new{}", step)
                               : std::next(men.begin(), static_cast<int>(random.below(men.size())))->first;
    const bool removed = random.chance(0.1);
    men[id] = static_cast<std::int64_t>(random.below(100));
    updates.emplace_back(
        1s * step, Value::record({{"id", id}, {"parent", "red"}, {"men", men[id]}, {"removed", removed}}));
    if (removed) men.erase(id);
    totals.push_back(0);
    for (const auto& [name, count] : men) totals.back() += count;
  }
  Rig rig(sensed + "[simulators.screen.subscribe.in]\nclass = 'Unit'\nlevel = 'side'", table);
  rig.add_script("sensor", updates);
  rig.add_script("screen");
  rig.run(300s);
  std::vector<std::int64_t> seen;
  for (const auto& [tag, view] : rig.sent_on("entities.screen.subscribe.in"))
    seen.push_back(view.at("men").integer());
  EXPECT_EQ(seen, totals);
}

TEST(Entities, TellsApartIdsThatDifferInOneByte) {
  std::string table = "id,parent\nred,\n";
  std::map<std::string, std::int64_t> men;
  Lines updates;
  for (std::size_t size = 1; size <= 20; ++size) {
    for (std::size_t place = 0; place <= size; ++place) {
      const std::string id = (std::string(place, 'a') + 'b' + std::string(size, 'a')).substr(0, size);
      table += id + ",red\n";
      updates.emplace_back(1s, Value::record({{"id", id}, {"men", men[id] = std::ssize(updates)}}));
    }
  }
  Rig rig(sensed + "[simulators.screen.subscribe.in]\nclass = 'Unit'", table);
  rig.add_script("sensor", updates);
  rig.add_script("screen");
  rig.run(2s);
  std::map<std::string, std::int64_t> seen;
  for (const auto& [tag, view] : rig.sent_on("entities.screen.subscribe.in"))
    seen[view.at("id").text()] = view.at("men").integer();
  EXPECT_EQ(seen, men);
}

TEST(Entities, Conform) {
  Rig rig(sensed + R"(
    [interactions.Hit]
    target = "entity"
    [simulators.gun.publish.out]
    class = "Hit"
    [simulators.war]
    owns = { levels = ["company", "platoon"], entities = "blue" }
    subscribe.hits.class = "Hit"
    subscribe.in = { class = "Unit", period = "2 s" }
    [[switches]]
    entities = "b0"
    level = "platoon"
    near = { entities = "r0", within = 10 }
  )",
          two_sides(1));
  check_conformance([&] { return rig.entities(); },
                    {{0s, "sensor.publish.out", place("r0", 100)},
                     {1s, "sensor.publish.out", place("r0", 5)},
                     {2s, "gun.publish.out", parse_json(R"({"target": "blue"})")},
                     {3s, "war.owns.released", parse_json(R"(["b0"])")},
                     {4s, "sensor.publish.out", parse_json(R"({"id": "r0c", "parent": "r0", "x": 500})")},
                     {5s, "host", parse_json(R"({"entity": "r*", "level": "side"})")}},
                    10s);
}

TEST(Entities, AnOwnersAdapterConforms) {
  Rig rig(sensed + R"(
    [objects.Buoy]
    x = "float"
    [simulators.war]
    owns = { levels = ["company"], entities = "red", take = "in", release = "in" }
    publish.out.class = "Unit"
    subscribe.in = { class = "Buoy", period = "2 s" }
  )",
          two_sides(1));
  const auto order = [](const std::string& action) {
    return parse_json(
        fmt::format(R"({{"action": "{}", "cause": "host", "entities": [{{"id": "r0", "registered": true,
        "removed": false, "parent": "red", "level": "company", "period": 1, "owner": "war", "men": 3, "x": 0, "y": 0}}]}})",
                    action));
  };
  check_conformance([&] { return rig.adapted("war", script({{1s, place("r0", 1)}, {3s, place("r0", 2)}})); },
                    {{1s, "owns.order", order("take")},
                     {1s, "subscribe.in", place("buoy", 4)},
                     {3s, "owns.order", order("release")},
                     {3s, "owns.order", order("take")},
                     {3s, "owns.order", order("release")}},
                    10s);
}

}  // namespace
}  // namespace simweft::test
