#include "simweft/models/wargame/battle.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "simweft/simulators/devs.hpp"
#include "support/conformance.hpp"

namespace simweft::wargame {
namespace {

using test::Stimulus;

Battle battle_of(std::vector<UnitRow> units) {
  return {
      .units = std::move(units),
      .types = {
          {.name = "rifles", .speed = 1, .sight = 1000, .kill_rate = 0.01, .range = 400},
          {.name = "cautious", .speed = 1, .sight = 1000, .kill_rate = 1e-9, .range = 400, .breakpoint = 0.5},
          {.name = "walkers", .speed = 1},
          {.name = "scouts", .sight = 1000, .signature = 0, .call_interval = 1h},
          {.name = "post", .medium = Medium::data},
          {.name = "guns", .gun_range = 5000, .rounds = 1, .radius = 50, .lethality = 1, .reload = 30s}}};
}

UnitRow row(const std::string& id, Side side, const std::string& type, int strength, double x, double y = 0) {
  return {.id = id, .side = side, .type = type, .strength = strength, .x = x, .y = y};
}
UnitRow heading(UnitRow unit, double to_x) {
  unit.to_x = to_x;
  return unit;
}
UnitRow calling(UnitRow unit, const std::string& callee) {
  unit.calls = callee;
  return unit;
}

Battle chain_of_command() {
  return battle_of({calling(row("scouts", Side::blue, "scouts", 5, 3200), "post"),
                    calling(row("post", Side::blue, "post", 5, 0), "guns"),
                    row("guns", Side::blue, "guns", 50, 0), row("enemy", Side::red, "walkers", 30, 4000)});
}

/// What a battle sends.
class Log {
 public:
  Log(const Battle& battle, Time until, const std::vector<Stimulus>& inputs = {}, std::uint64_t seed = 0)
      : sent_(test::drive(*make_devs_simulator(Prototype(battle), {.random = Random(seed, 0)}), inputs,
                          until)) {}

  template <class T>
  std::vector<std::pair<Time, T>> on(std::string_view port) const {
    std::vector<std::pair<Time, T>> found;
    for (const auto& message : sent_) {
      if (message.port == port) found.emplace_back(message.tag.time, from_value<T>(message.value));
    }
    return found;
  }
  UnitReport last_of(std::string_view id) const {
    UnitReport last;
    for (const auto& [time, unit] : on<UnitReport>("units")) last = unit.id == id ? unit : last;
    return last;
  }

 private:
  std::vector<test::Emitted> sent_;
};

Stimulus order(Time time, const Order& given) { return {time, "orders", to_value(given)}; }
Stimulus change(Time time, const Switch& given) { return {time, "switches", to_value(given)}; }

TEST(Battle, ThreeBeatTwoAsOftenAsTheStochasticSquareLawSays) {
  Battle battle = battle_of({row("3", Side::blue, "rifles", 3, 0), row("2", Side::red, "rifles", 2, 100)});
  battle.period = 1h;
  const Prototype model(battle);
  constexpr int battles = 4000;
  int wins = 0;
  for (int seed = 0; seed < battles; ++seed) {
    for (const auto& sent : test::drive(*make_devs_simulator(model, {.random = Random(seed, 0)}), {}, 50min))
      wins += sent.port == "red_survival" && sent.value.number() == 0;
  }
  const double p = 31.0 / 40;
  EXPECT_NEAR(static_cast<double>(wins) / battles, p, 3 * std::sqrt(p * (1 - p) / battles));
}

TEST(Battle, LargeForcesFollowTheSquareLaw) {
  const Log log(battle_of({row("b", Side::blue, "rifles", 1000, 0), row("r", Side::red, "rifles", 600, 100)}),
                200s);
  // One battle's standard deviations are about 18 soldiers and 4 s.
  EXPECT_NEAR(log.last_of("b").strength, 800, 55);
  EXPECT_EQ(log.last_of("r").strength, 0);
  EXPECT_NEAR(log.on<double>("red_survival").back().first.seconds(), 69.3147, 12);
}

TEST(Battle, AUnitHaltsInRangeAndWithdrawsAtItsBreakpoint) {
  const Log log(battle_of({row("b", Side::blue, "rifles", 5, 0),
                           heading(row("r", Side::red, "cautious", 40, 1000), 0)}),
                1h);
  double nearest = 1000;
  for (const auto& [time, unit] : log.on<UnitReport>("units"))
    nearest = unit.id == "r" ? std::min(nearest, unit.x.value) : nearest;
  EXPECT_NEAR(nearest, 400, 10);
  EXPECT_GE(log.on<Loss>("losses").front().first, 600s);
  EXPECT_EQ(log.last_of("r").x, 1000);
  EXPECT_NEAR(log.last_of("r").strength, 19, 2);
}

TEST(Battle, EachOfManyUnitsFightsOnlyItsNeighbour) {
  std::vector<UnitRow> units;
  Random random(1, 0);
  for (int pair = 0; pair < 500; ++pair) {
    const double x = (pair % 50 - 25) * 1700 + random.uniform(0, 300), y = std::floor(pair / 50.0 - 5) * 1700;
    units.push_back(row("b" + std::to_string(pair), Side::blue, "rifles", 100, x, y));
    units.push_back(
        row("r" + std::to_string(pair), Side::red, "walkers", 1, x + random.uniform(-280, 280), y - 280));
  }
  Battle battle = battle_of(std::move(units));
  battle.period = 1min;
  // Each blue unit fires about once, so nearly two in three kill their neighbour.
  const auto losses = Log(battle, 1s).on<Loss>("losses");
  EXPECT_NEAR(static_cast<double>(losses.size()), 500 * (1 - std::exp(-1)), 35);
  for (const auto& [time, loss] : losses) ASSERT_EQ(loss.id.substr(1), loss.by.substr(1));
}

TEST(Battle, ACallGoesUpTheChainAndBringsShells) {
  const auto losses = Log(chain_of_command(), 100s).on<Loss>("losses");
  ASSERT_EQ(losses.size(), 1);
  EXPECT_EQ(losses[0].second.by, "guns");
  EXPECT_EQ(losses[0].second.killed, 30);
  // Up to 5 s of hesitation, 5 s to decide, 15 s to lay the guns and 10 s of flight.
  EXPECT_NEAR(losses[0].first.seconds(), 32.5, 2.5);
}

TEST(Battle, AnExternalCallArrivesOnlyWhenItComesBack) {
  Battle battle = chain_of_command();
  battle.comms = Comms::external;
  const auto heard = [](Time time, const char* port, int id) {
    return Stimulus{time, port, to_value(Reception{id})};
  };
  EXPECT_TRUE(Log(battle, 30min).on<Loss>("losses").empty());
  EXPECT_TRUE(Log(battle, 30min, {heard(11min, "voice_heard", 1)}).on<Transmission>("data").empty());

  const Log log(battle, 30min,
                {heard(100s, "voice_heard", 1), heard(101s, "voice_heard", 1), heard(200s, "data_heard", 2)});
  ASSERT_EQ(log.on<Transmission>("voice").size(), 1);
  ASSERT_EQ(log.on<Transmission>("data").size(), 1);
  EXPECT_EQ(log.on<Transmission>("data")[0].second.to, "guns");
  EXPECT_EQ(log.on<Radio>("radios").size(), 3);
  ASSERT_EQ(log.on<Loss>("losses").size(), 1);
  EXPECT_EQ(log.on<Loss>("losses")[0].first, 225s);
}

TEST(Battle, OrdersAreObeyedOrRefused) {
  const Log log(
      battle_of({row("guns", Side::blue, "guns", 50, 0), row("r", Side::red, "walkers", 10'000, 1000)}), 1h,
      {order(5s, {Task::move, "r", 2000, 0}), order(58s, {Task::halt, "r"}),
       order(100s, {Task::fire, "guns", 1003, 0}), order(200s, {Task::fire, "guns", 9000, 0}),
       order(200s, {Task::move, "guns", 1, 1}), order(200s, {Task::fire, "r", 1, 1}),
       order(200s, {Task::move, "r"}), order(200s, {Task::halt, "nobody"})});
  EXPECT_NEAR(log.last_of("r").x, 1053, 1e-9);
  EXPECT_NEAR(log.last_of("r").strength, 10'000 * (1 - std::exp(-0.5)), 150) << "it stands one radius off";
  EXPECT_EQ(log.on<Refusal>("refusals").size(), 5);
}

TEST(Battle, DormantUnitsHaveNoEvents) {
  Battle battle = chain_of_command();
  battle.dormant = true;
  Kernel kernel(battle);
  kernel.run(0s);
  EXPECT_EQ(kernel.next(), never_tag);
}

TEST(Battle, AUnitActsOnlyBetweenTakeAndRelease) {
  Battle battle = battle_of(
      {row("b", Side::blue, "rifles", 100, 0), heading(row("r", Side::red, "walkers", 30, 100), 9000)});
  battle.dormant = true;
  const Log log(battle, 1h,
                {change(0s, {.id = "b"}), change(103s, {.id = "r", .strength = 7, .x = 5000, .period = 60s}),
                 change(130s, {.action = SwitchAction::pace, .id = "r", .period = 4s}),
                 change(137s, {.action = SwitchAction::release, .id = "r"})});
  std::vector<double> times;
  for (const auto& [time, unit] : log.on<UnitReport>("units")) {
    if (unit.id != "r") continue;
    times.push_back(time.seconds());
    EXPECT_NEAR(unit.x, 5000 + time.seconds() - 103, 1e-9);
    EXPECT_EQ(unit.strength, 7);
  }
  EXPECT_EQ(times, (std::vector<double>{103, 120, 130, 132, 136, 137}));
  EXPECT_TRUE(log.on<Loss>("losses").empty());
  EXPECT_THROW(Log(battle, 1s, {change(0s, {.id = "nobody"})}), RunError);
  EXPECT_THROW(Log(battle, 1s, {change(0s, {.id = "r", .strength = -1})}), RunError);
}

TEST(Battle, PassesTheConformanceSuite) {
  Battle battle = chain_of_command();
  battle.comms = Comms::external;
  battle.period = 30s;
  battle.units.push_back(heading(row("rifles", Side::blue, "rifles", 2, 4300), 9000));
  test::check_conformance([&] { return make_devs_simulator(Prototype(battle), {}); },
                          {{6s, "voice_heard", to_value(Reception{1})},
                           {12s, "data_heard", to_value(Reception{2})},
                           order(13s, {Task::move, "enemy", 0, 0}),
                           change(20s, {.action = SwitchAction::release, .id = "rifles"})},
                          40s);
}

}  // namespace
}  // namespace simweft::wargame
