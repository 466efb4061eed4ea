// Links from positions, and paths, against answers worked out the slow way.

#include <map>

#include "rig.hpp"

namespace simweft::network {
namespace {

using Way = Connection::Method;

/// Wanders, breeds, dies and rewires itself, and checks its paths as it goes.
struct Rover {
  struct State {};
  struct Kinds {
    Links<> near;
    DirectedLinks<> likes;
    SIMWEFT_FIELDS(near, likes)
  };

  static void jump(Self<Rover>& self) {
    self.move_to({self.random().uniform(0, 100), self.random().uniform(0, 100)});
  }
  void born(State& /*state*/, Self<Rover>& self) const { jump(self); }
  void step(State& /*state*/, Self<Rover>& self) const {
    Random& random = self.random();
    if (random.chance(0.03)) jump(self);
    if (random.chance(0.05)) self.clone(self.links.likes);
    if (random.chance(0.05)) self.remove();
    if (const std::vector<Peer> further = self.paths().at_hops(2); !further.empty()) {
      self.links.likes.link(further[random.below(further.size())]);
    }
    if (self.links.likes.size() > 1) self.links.likes[0].unlink();
  }
};

/// The outgoing links that a rule should give a component.
std::set<Slot> expected_partners(const Connection& rule, Peer from, std::vector<Peer> all) {
  std::erase(all, from);
  std::ranges::stable_sort(all, {}, [&](Peer other) { return from.distance_to(other); });
  std::set<Slot> slots;
  for (const Peer other : all) {
    if (rule.method == Way::radius ? from.distance_to(other) > rule.distance : slots.size() == rule.count)
      break;
    slots.insert(other.ref().slot);
  }
  return slots;
}

std::set<Slot> partners(const Graph& graph, Peer from) {
  std::set<Slot> slots;
  for (const Edge edge : graph.outgoing(from.ref().slot)) EXPECT_TRUE(slots.insert(edge.other).second);
  return slots;
}

Plan rovers(Way method, double radius) {
  Plan plan = plan_of<Rover>(120, 1s);
  plan.populations[0].area = {100, 100};
  plan.kinds[plan.kind("near")].directed = method == Way::nearest;
  connect(plan, "near", method, 3).distance = radius;
  return plan;
}

TEST(NetworkConnection, RadiusAndNearestMatchAScanInThePlaneAndOnTheEarth) {
  for (const Way method : {Way::radius, Way::nearest}) {
    for (const Coordinates coordinates : {Coordinates::plane, Coordinates::geographic}) {
      Plan plan = rovers(method, coordinates == Coordinates::plane ? 30 : 2e6);
      plan.coordinates = coordinates;
      Population& population = plan.populations[0];
      population.area.reset();
      Random random(3, 0);
      while (population.positions.size() < population.size())
        population.positions.push_back({random.uniform(-180, 180), random.uniform(-90, 90)});
      const Network network(plan);
      ASSERT_GT(network.links("near").size(), 100);
      for (const Peer one : network.components()) {
        EXPECT_EQ(partners(network.links("near"), one),
                  expected_partners(plan.connections[0], one, network.components()));
      }
    }
  }
}

TEST(NetworkConnection, ARadiusOfOneSpacingGivesTheLinksOfAGrid) {
  const auto links = [](Way method, bool wrap) {
    Population cells("cell", component_type<Rover>());
    cells.add_grid(70, 60, 0.1);
    Plan plan;
    plan.add(std::move(cells));
    Connection& rule = connect(plan, "near", method, 4);
    rule.distance = 0.1;
    rule.wrap = wrap;
    return pairs_of(Network(plan).links("near"));
  };
  const std::set<Pair> grid = links(Way::grid, false);
  EXPECT_EQ(grid.size(), 2 * (69 * 60 + 70 * 59));
  EXPECT_EQ(links(Way::radius, false), grid);
  EXPECT_EQ(links(Way::grid, true).size(), 4 * 70 * 60);
}

TEST(NetworkConnection, RulesKeepUpWithBirthsMovesAndRemovals) {
  for (const Way method : {Way::radius, Way::nearest}) {
    Plan plan = rovers(method, 15);
    Connection& rule = plan.connections[0];
    rule.at_birth = true;
    rule.period = 10s;
    rule.replace = true;
    Network network(plan, Random(4, 0));
    std::uint64_t newest = plan.size();
    for (int second = 1; second <= 20; ++second) {
      network.run(second * 1s);
      const std::vector<Peer> all = network.components();
      for (const Peer one : all) {
        if (second % 10 != 0 && one.ref().serial <= newest) continue;
        EXPECT_EQ(partners(network.links("near"), one), expected_partners(rule, one, all)) << second;
      }
      newest = all.back().ref().serial;
    }
    EXPECT_GT(newest, plan.size() + 50);
  }
}

TEST(NetworkConnection, PathsStayRightAsTheGraphChanges) {
  const Plan plan = rovers(Way::radius, 15);
  Network network(plan, Random(5, 0));
  for (int second = 1; second <= 15; ++second) {
    network.run(second * 1s);
    const std::vector<Peer> all = network.components();
    const std::set<Pair> links = pairs_of(network.links("likes"));
    for (const Peer root : std::span(all).first(4)) {
      // Bellman and Ford's relaxation.
      std::map<Slot, std::uint32_t> hops{{root.ref().slot, 0}};
      for (std::uint32_t round = 0; round < hops.size(); ++round) {
        for (const Pair link : links) {
          if (hops.contains(link.from) && hops[link.from] == round) hops.emplace(link.to, round + 1);
        }
      }
      const Paths paths = network.paths(root, "likes");
      for (const Peer other : all) {
        const auto found = hops.find(other.ref().slot);
        EXPECT_EQ(paths.hops_to(other), found == hops.end() ? std::nullopt : std::optional(found->second));
      }
      EXPECT_EQ(paths.tree().size(), hops.size());
      for (const TreeNode& node : paths.tree(3)) {
        ASSERT_EQ(node.parent.has_value(), node.hops > 0);
        if (!node.parent) continue;
        EXPECT_TRUE(links.contains({node.parent->ref().slot, node.component.ref().slot}));
        EXPECT_EQ(hops.at(node.parent->ref().slot) + 1, node.hops);
      }
    }
  }
}

TEST(NetworkConnection, TooManyLinksAreRefused) {
  Plan plan = rovers(Way::radius, 1000);
  plan.max_links = 500;
  EXPECT_ERROR(Network{plan}, "`near`", "500 links", "max_links");
}

}  // namespace
}  // namespace simweft::network
