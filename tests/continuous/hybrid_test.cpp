#include "simweft/continuous/hybrid.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "simweft/simulators/devs.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

struct Ball {
  double restitution = 0.7;
  Duration sample = 250ms;
  SIMWEFT_FIELDS(restitution, sample)

  struct In {
    Input<double> kick;
    SIMWEFT_FIELDS(kick)
  };
  struct Out {
    Output<double> h;
    Output<double> impact;
    SIMWEFT_FIELDS(h, impact)
  };
  struct State {
    std::array<double, 2> x{1, 0};
    SIMWEFT_FIELDS(x)
  };

  static void derivatives(const State& s, std::array<double, 2>& rate) { rate = {s.x[1], -9.81}; }
  static auto guards(const State& s) { return std::array{s.x[0]}; }
  void event(State& s, std::uint32_t /*guard*/) const { s.x[1] *= -restitution; }
  static void input(State& s, const In& x) { s.x[1] += x.kick.front(); }
  static void output(const State& s, Out& y, const Moment& moment) {
    if (moment.sampled) y.h.send(s.x[0]);
    if (moment.fired(0)) y.impact.send(moment.time.seconds());
  }
};

/// Kicks the ball at its first impact, and keeps the times of all.
struct Player {
  double kick = 0;
  SIMWEFT_FIELDS(kick)

  struct In {
    Input<double> impact;
    SIMWEFT_FIELDS(impact)
  };
  struct Out {
    Output<double> kick;
    SIMWEFT_FIELDS(kick)
  };
  struct State {
    std::vector<double> impacts;
    Duration left = never;
  };

  static Duration time_advance(const State& s) { return s.left; }
  void output(const State& /*s*/, Out& y) const { y.kick.send(kick); }
  static void internal(State& s) { s.left = never; }
  static void external(State& s, Duration /*elapsed*/, const In& x) {
    if (s.impacts.empty()) s.left = 0s;
    s.impacts.push_back(x.impact.front());
  }
};

struct Court {
  Ball ball;
  Player player;

  void build(Parts<Court>& parts) const {
    const auto bouncing = parts.add("ball", Hybrid<Ball>(ball));
    const auto watching = parts.add("player", player);
    parts.link(bouncing.out.impact, watching.in.impact);
    parts.link(watching.out.kick, bouncing.in.kick);
  }
};

std::vector<double> impacts(const Court& court, Time until) {
  Kernel kernel(court);
  kernel.run(until);
  std::vector<double> times;
  kernel.for_each<Player>([&](const Player&, const Player::State& s) { times = s.impacts; });
  return times;
}

TEST(Hybrid, BouncesAtTheAnalyticTimesAsAPart) {
  const std::vector<double> times = impacts({}, 1600ms);
  ASSERT_EQ(times.size(), 3);
  EXPECT_NEAR(times[0], 0.451523641, 1e-7);
  EXPECT_NEAR(times[1], 1.083656738, 1e-7);
  EXPECT_NEAR(times[2], 1.526149907, 1e-7);
}

TEST(Hybrid, TakesAnInputAtTheInstantOfItsEvent) {
  const std::vector<double> times = impacts({.player = {2}}, 2s);
  ASSERT_EQ(times.size(), 2);
  EXPECT_NEAR(times[1], times[0] + 2 * (0.7 * std::sqrt(2 * 9.81) + 2) / 9.81, 1e-7);
}

TEST(Hybrid, NeverFallsThroughTheFloor) {
  for (const double restitution : {0.0, 1e-7, 1e-3, 0.05, 0.3, 0.7, 0.95}) {
    EXPECT_ERROR(impacts({.ball = {restitution}}, 60s), "model.ball", "event");
  }
}

/// A chain of tanks, each draining into the next.
struct Chain {
  std::size_t tanks = 4;
  Duration sample = 1s;
  continuous::Options solver;
  SIMWEFT_FIELDS(tanks, sample, solver)

  struct Out {
    Output<std::vector<double>> levels;
    SIMWEFT_FIELDS(levels)
  };
  struct State {
    std::vector<double> x;
    SIMWEFT_FIELDS(x)
  };

  void init(State& s) const {
    s.x.resize(tanks);
    s.x[0] = 1;
  }
  void derivatives(const State& s, std::vector<double>& rate) const {
    for (std::size_t i = 0; i < tanks; ++i) rate[i] = (i > 0 ? s.x[i - 1] : 0) - s.x[i];
  }
  static void output(const State& s, Out& y, const Moment& /*moment*/) { y.levels.send(s.x); }
};

/// What the simulator sends last, at `until`.
std::vector<double> levels_at(Simulator& simulator, Tag next, Time until) {
  std::vector<Message> sent;
  for (; next.time <= until; next = simulator.transition(next, {})) simulator.output(next, sent);
  return from_value<std::vector<double>>(sent.back().value);
}

std::vector<double> levels_at(const Chain& chain, Time until) {
  const auto simulator = make_devs_simulator(Prototype(Hybrid<Chain>(chain)));
  return levels_at(*simulator, simulator->start(), until);
}

TEST(Hybrid, EveryMethodGivesThePoissonLevels) {
  for (const Chain& chain : {Chain{}, Chain{.tanks = 400}, Chain{.solver = {continuous::Method::adams}}}) {
    const std::vector<double> levels = levels_at(chain, 1s);
    EXPECT_NEAR(levels[0], 0.367879, 1e-6);
    EXPECT_NEAR(levels[2], 0.183940, 1e-6);
    EXPECT_NEAR(levels[3], 0.061313, 1e-6);
  }
}

TEST(Hybrid, SamplingNeverChangesTheTrajectory) {
  EXPECT_EQ(levels_at({.sample = 3s}, 3s), levels_at({.sample = 10ms}, 3s));
}

TEST(Hybrid, Conforms) {
  check_conformance([] { return make_devs_simulator(Prototype(Hybrid<Chain>())); }, {}, 5s);
  check_conformance([] { return make_devs_simulator(Prototype(Hybrid<Ball>())); },
                    {{100ms, "kick", -1}, {100ms, "kick", -1, 1}}, 420ms);
}

}  // namespace
}  // namespace simweft::test
