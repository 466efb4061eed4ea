#include <gtest/gtest.h>

#include <set>

#include "script.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

/// Has an event each second, and then lets the test change the structure.
struct Changer {
  struct State {
    std::vector<int> list;
    int steps = 0;
    SIMWEFT_FIELDS(list, steps)
  };
  std::function<void(State&, Structure<Changer>&)> change;

  using Out = Bench::Out;
  Duration time_advance(const State& /*s*/) const { return 1s; }
  void output(const State& s, Out& y) const { y.out.send(s.steps); }
  void internal(State& s) const { ++s.steps; }
  void restructure(State& s, Structure<Changer>& structure) const { change(s, structure); }
};

TEST(Structure, ModelsThatRemoveThemselvesActExactlyTwice) {
  int activations = 0;
  const Changer mayfly{[&](auto& state, auto& structure) {
    ++activations;
    if (state.steps == 2) structure.remove(structure.self().id);
  }};
  Kernel kernel(Bench{[&](auto& parts) {
    for (int i = 0; i < 10; ++i) parts.add("mayfly", i, mayfly);
  }});
  kernel.run(never);
  EXPECT_EQ(activations, 20);
}

TEST(Structure, ACloneHasItsOwnStateIdAndStream) {
  std::set<std::uint64_t> ids;
  std::set<std::uint64_t> draws;
  Kernel kernel(Changer{[&](auto& state, auto& structure) {
    EXPECT_TRUE(draws.insert(structure.random().bits()).second);
    const auto child = structure.clone();
    EXPECT_TRUE(ids.insert(child.id.id).second);
    structure.state(child).list.push_back(state.steps);
  }});
  kernel.run(2s);
  std::vector<std::vector<int>> lists;
  kernel.for_each<Changer>([&](const Changer&, const Changer::State& state) { lists.push_back(state.list); });
  EXPECT_EQ(lists, (std::vector<std::vector<int>>{{}, {1}, {2}, {1, 2}}));
}

TEST(Structure, AnOldIdNeverReachesALaterModel) {
  PartId first;
  int received = 0;
  const Probe<> probe{[&](const auto&, auto&) { ++received; }};
  Kernel kernel(Changer{[&](auto& state, auto& structure) {
    if (state.steps == 3) structure.template part<Probe<>>(first);
    const auto added = structure.add("probe", probe);
    if (state.steps == 1) {
      structure.link(structure.self().out.out, added.in.in);
      structure.remove(first = added.id);
    } else {
      EXPECT_EQ(added.id.slot, first.slot);
      EXPECT_FALSE(structure.exists(first));
      structure.remove(first);
    }
  }});
  EXPECT_ERROR(kernel.run(3s), "model at 3 s", "does not exist");
  EXPECT_EQ(received, 0);
}

TEST(Structure, FindsItsSiblingsByNameAndType) {
  std::vector<Time> times;
  const Changer changer{[](auto& state, auto& structure) {
    const auto probe = structure.template part<Probe<>>("probe");
    if (state.steps == 1) structure.link(structure.self().out.out, probe.in.in);
    if (state.steps >= 3) structure.unlink(structure.self().out.out, probe.in.in);
    EXPECT_ERROR(structure.template part<Changer>("probe"), "another type");
    EXPECT_ERROR(structure.link({probe.id, 9}, probe.in.in.id), "another type");
    EXPECT_ERROR(structure.state(probe), "only a new model");
  }};
  Kernel kernel(Bench{[&](auto& parts) {
    parts.add("changer", changer);
    parts.add("probe", Probe<>{[&](const auto&, Context& c) { times.push_back(c.now()); }});
  }});
  EXPECT_ERROR(kernel.run(9s), "model.changer at 4 s", "no link from model.changer.out to model.probe.in");
  EXPECT_EQ(times, (std::vector<Time>{2s, 3s}));
}

TEST(Structure, SavingNamesAnAddedModelThatCouldNotBeMadeAgain) {
  Kernel kernel(Changer{[](auto&, auto& structure) { structure.add("extra", Ticker<>{}); }});
  kernel.run(1s);
  EXPECT_ERROR(kernel.save(), "extra#3", "Adds");
}

}  // namespace
}  // namespace simweft::test
