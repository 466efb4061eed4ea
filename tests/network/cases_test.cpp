// Systems with known answers, and faults that other products have had.

#include <cmath>
#include <map>

#include "rig.hpp"
#include "simweft/network/dynamic.hpp"

namespace simweft::network {
namespace {

/// Drains into the next tank at 1/s.
struct LinearTank {
  struct State {
    double volume = 0;
    SIMWEFT_FIELDS(volume)
  };
  struct Kinds {
    DirectedLinks<> pipe;
    SIMWEFT_FIELDS(pipe)
  };

  void step(State& state, Self<LinearTank>& self) const {
    double rate = -state.volume;
    for (const auto& above : self.links.pipe.incoming()) rate += above.state<LinearTank>().volume;
    state.volume += rate * self.step().seconds();
  }
};

TEST(NetworkCases, FourLinearTanksInSeries) {
  const auto volume = [](Duration step, std::size_t tank) {
    Plan plan = plan_of<LinearTank>(4, step);
    plan.populations[0].set(0, Value::record({{"volume", 1.0}}));
    connect(plan, "pipe", Connection::Method::listed).pairs = {{0, 1}, {1, 2}, {2, 3}};
    Network network(plan);
    network.run(1s);
    return network.components()[tank].number("volume");
  };
  constexpr std::array exact{0.367879, 0.367879, 0.183940, 0.061313};
  // Richardson's extrapolation takes out the first-order error of the steps.
  for (std::size_t tank = 0; tank < 4; ++tank)
    EXPECT_NEAR(2 * volume(500us, tank) - volume(1ms, tank), exact[tank], 1e-6);
}

/// Life on its own events: a cell that flips tells its neighbours.
struct EventCell {
  struct State {
    bool alive = false;
    int neighbours = 0;
    SIMWEFT_FIELDS(alive, neighbours)
  };
  struct Kinds {
    Links<int> near;
    SIMWEFT_FIELDS(near)
  };

  static void decide(const State& state, Self<EventCell>& self) {
    const bool next = state.neighbours == 3 || (state.alive && state.neighbours == 2);
    self.wake_after(next == state.alive ? never : 1s);
  }
  void init(State& state, Self<EventCell>& self) const {
    if (state.alive) self.links.near.send(1);
  }
  void receive(State& state, Self<EventCell>& self) const {
    for (const auto& change : self.links.near.received()) state.neighbours += change.value;
    decide(state, self);
  }
  void wake(State& state, Self<EventCell>& self) const {
    state.alive = !state.alive;
    self.links.near.send(state.alive ? 1 : -1);
    decide(state, self);
  }
};

TEST(NetworkCases, TheRPentominoLeaves116Cells) {
  constexpr std::uint32_t side = 560;
  Population cells("cell", component_type<EventCell>());
  cells.add_grid(side, side, 1);
  for (const auto& [x, y] : {std::pair{1U, 0U}, {2, 0}, {0, 1}, {1, 1}, {1, 2}}) {
    cells.set((side / 2 + y) * side + side / 2 + x, Value::record({{"alive", true}}));
  }
  Plan plan;
  plan.add(std::move(cells));
  connect(plan, "near", Connection::Method::grid, 8);
  Network network(plan);
  network.run(1103s);
  EXPECT_EQ(
      std::ranges::count_if(network.components(), [](Peer cell) { return cell.state<EventCell>().alive; }),
      116);
}

struct YuleMember {
  struct State {};
  struct Kinds {
    Links<> friends;
    SIMWEFT_FIELDS(friends)
  };

  void init(State& /*state*/, Self<YuleMember>& self) const {
    self.wake_after(self.random().exponential(Duration(1s)));
  }
  void born(State& state, Self<YuleMember>& self) const { init(state, self); }
  void wake(State& state, Self<YuleMember>& self) const {
    self.clone();
    init(state, self);
  }
};

TEST(NetworkCases, YuleGrowthHasItsMeanAndVariance) {
  constexpr int runs = 3000;
  const Plan plan = plan_of<YuleMember>(1);
  double sum = 0;
  double squares = 0;
  for (int run = 0; run < runs; ++run) {
    Network network(plan, Random(1, run));
    network.run(3s);
    const auto size = static_cast<double>(network.components().size());
    sum += size;
    squares += size * size;
  }
  // Three standard errors of a geometric distribution, whose kurtosis is about 9.
  EXPECT_NEAR(sum / runs, 20.0855, 3 * std::sqrt(383.343 / runs));
  EXPECT_NEAR((squares - sum * sum / runs) / (runs - 1), 383.343, 3 * 383.343 * std::sqrt(8.0 / runs));
}

TEST(NetworkCases, PreferentialAttachmentGivesItsDegrees) {
  Plan plan = plan_of<YuleMember>(1);
  connect(plan, "friends", Connection::Method::preferential, 1).at_birth = true;
  Network network(plan, Random(2, 0));
  while (network.links("friends").size() < 30'000) network.run(network.next().time);
  const std::vector<Peer> members = network.components();
  ASSERT_EQ(network.links("friends").size(), members.size() - 1);
  std::map<std::size_t, double> shares;
  for (const Peer member : members)
    shares[network.links("friends").outgoing(member.ref().slot).size()] +=
        1.0 / static_cast<double>(members.size());
  EXPECT_NEAR(shares[1], 2.0 / 3, 0.008);
  EXPECT_NEAR(shares[2], 1.0 / 6, 0.008);
  EXPECT_NEAR(shares[3], 1.0 / 15, 0.005);
}

TEST(NetworkCases, AnLSystemOfAComponentWithoutACppTypeCountsFibonacci) {
  const Type state{Kind::record, {}, {{"letter", {Kind::string}}}};
  ComponentType type =
      dynamic_type({{Kind::record}, Value::record({})}, {state, Value::record({{"letter", "A"}})});
  type.step = dynamic_hook([](DynamicSelf& self) {
    if (self.state().at("letter") == "A") self.clone(Value::record({{"letter", "B"}}));
    self.set(Value::record({{"letter", "A"}}));
  });
  Population algae("alga", type);
  algae.add(1);
  Plan plan;
  plan.step = 1s;
  plan.add(std::move(algae));
  Network network(plan);
  std::vector<std::size_t> sizes;
  for (int generation = 0; generation < 8; ++generation) {
    network.run(generation * 1s);
    sizes.push_back(network.components().size());
  }
  EXPECT_EQ(sizes, (std::vector<std::size_t>{1, 2, 3, 5, 8, 13, 21, 34}));
}

/// The messages on a network's port, until a time.
std::vector<Value> sent_on(Network& network, std::uint32_t port, Time until) {
  std::vector<Value> values;
  for (Tag tag = network.next(); tag.time <= until; tag = network.transition(tag, {})) {
    for (const PortMessage& message : network.output()) {
      if (message.port == port) values.push_back(message.value);
    }
  }
  return values;
}

struct Mayfly {
  struct State {
    int steps = 0;
    SIMWEFT_FIELDS(steps)
  };
  struct Out {
    Output<int> active;
    SIMWEFT_FIELDS(active)
  };

  void step(State& state, Self<Mayfly>& self) const {
    self.out.active.send(++state.steps);
    if (state.steps == 2) self.remove();
  }
};

TEST(NetworkCases, TenThatRemoveThemselvesAreActivatedTwentyTimes) {
  Plan plan = plan_of<Mayfly>(10, 1s);
  plan.outputs.push_back({.name = "active", .from = {{}}});
  Network network(plan);
  EXPECT_EQ(sent_on(network, 0, 9s).size(), 20);
  EXPECT_TRUE(network.components().empty());
}

/// The founder makes a clone at each step. Those of steps 1 and 2 leave while a letter is on its way to them.
struct Correspondent {
  struct State {
    int step = 0;
    int letters = 0;
    SIMWEFT_FIELDS(step, letters)
  };
  struct Kinds {
    Links<int> parent;
    SIMWEFT_FIELDS(parent)
  };

  void step(State& state, Self<Correspondent>& self) const {
    if (self.me().parent()) return state.step == 1 ? self.remove() : void();
    if (++state.step <= 3) self.clone();
    if (state.step == 2) self.links.parent.send(1);
  }
  void born(State& state, Self<Correspondent>& self) const {
    if (state.step != 2) return;
    // It writes to its parent, and is gone at the tag of its birth.
    self.links.parent.send(1);
    self.remove();
  }
  void receive(State& state, Self<Correspondent>& self) const {
    for (const auto& letter : self.links.parent.received()) state.letters += letter.from ? 100 : 1;
  }
};

TEST(NetworkCases, MessagesToARemovedComponentAreDroppedAndNeverReachALaterOne) {
  Plan plan = plan_of<Correspondent>(1, 1s);
  plan.kinds[0].delay = 5s;
  Network network(plan);
  EXPECT_EQ(sent_on(network, plan.port(OwnOutput::dropped), 10s), std::vector<Value>{1});
  const std::vector<Peer> left = network.components();
  ASSERT_EQ(left.size(), 2);
  EXPECT_EQ(left[1].id(), "c#3");
  EXPECT_EQ(left[1].ref().slot, 1) << "it has the slot of the one to which the letter was sent";
  EXPECT_EQ(left[1].number("letters"), 0);
  EXPECT_EQ(left[0].number("letters"), 1);
  EXPECT_FALSE(network.find("c#1"));
}

struct Heir {
  struct State {
    std::vector<int> list{1};
    SIMWEFT_FIELDS(list)
  };

  void init(State& /*state*/, Self<Heir>& self) const { self.clone(); }
  void born(State& state) const { state.list.push_back(2); }
};

TEST(NetworkCases, ACloneThatAppendsToAListLeavesItsParentAndEarlierRecordsAlone) {
  Plan plan = plan_of<Heir>(1);
  plan.history = Duration{};
  Network network(plan);
  const std::vector<Value> records = sent_on(network, plan.port(OwnOutput::attributes), 1s);
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].at("values").at("list"), to_value(std::vector{1}));
  EXPECT_EQ(records[1].at("values").at("list"), to_value(std::vector{1, 2}));
  EXPECT_EQ(network.find("c#0")->state<Heir>().list, std::vector{1});
  EXPECT_EQ(pairs_of(network.links("parent")), (std::set<Pair>{{0, 1}, {1, 0}}));
}

TEST(NetworkCases, RunawayGrowthStopsAtTheLimitAndNamesTheType) {
  Plan plan = plan_of<YuleMember>(1, {}, "weed");
  plan.max_components = 100;
  Network network(plan);
  EXPECT_ERROR(network.run(1h), "`weed`", "100 components", "max_components");
}

}  // namespace
}  // namespace simweft::network
