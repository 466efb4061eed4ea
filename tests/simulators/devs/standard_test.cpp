#include <gtest/gtest.h>

#include "simweft/bus/monitor.hpp"
#include "simweft/models/std.hpp"
#include "simweft/simulators/devs.hpp"
#include "support/conformance.hpp"
#include "support/reference_bus.hpp"
#include "support/settings.hpp"

namespace simweft::test {
namespace {

/// Standard models, and a shop that the scenario puts together from all of them, two levels deep.
class StandardModels : public ::testing::Test {
 protected:
  StandardModels() {
    standard::add_models(registry_);
    Problems problems;
    models_ = settings(R"({
      "Desk": {"parameters": {"service": "1 s"},
               "parts": {"queue": {"model": "std.Server", "params": {"service": "$service", "capacity": 1}},
                         "walk": {"model": "std.Channel", "params": {"loss": 0.2}}},
               "links": [{"from": "in", "to": "queue.in"}, {"from": "queue.out", "to": "walk.in"},
                         {"from": "walk.out", "to": "out"}]},
      "Shop": {"parameters": {"service": "2 s"},
               "parts": {"door": {"model": "std.Source", "params": {"interval": "2 s"}},
                         "sign": {"model": "std.Router", "params": {"policy": "random", "weights": [1, 2]}},
                         "quick": {"model": "Desk", "params": {"service": "0 s"}},
                         "slow": {"model": "Desk", "params": {"service": "$service"}},
                         "exit": {"model": "std.Delay"}, "till": {"model": "std.Sink"}},
               "links": [{"from": "in", "to": "sign.in"}, {"from": "door.out", "to": "sign.in"},
                         {"from": "sign.out1", "to": "quick.in"}, {"from": "sign.out2", "to": "slow.in"},
                         {"from": "quick.out", "to": "out"}, {"from": "slow.out", "to": "exit.in"},
                         {"from": "exit.out", "to": "out"}, {"from": "slow.out", "to": "till.in"},
                         {"from": "till.count", "to": "count"}]}})");
    read_models(models_, registry_, problems);
    problems.throw_if_any();
  }

  std::unique_ptr<Simulator> create(const std::string& json, std::uint64_t seed = 0) {
    Problems problems;
    InputFiles files(".");
    const Setting table = settings(json);
    Section section(table, problems);
    const auto blueprint = read_devs(section, files, registry_);
    problems.throw_if_any();
    return blueprint->create({"shop", Random(seed, 0), 100s, {}, monitor_});
  }

  CouplingScheme random_shops(std::uint64_t seed) {
    Random random(seed, 1);
    CouplingScheme scheme;
    const std::vector<std::string> names{"a", "b", "c"};
    for (const std::string& name : names) {
      scheme.add(name, create(R"({"model": "Shop"})", random.bits()), Duration(1s) * (random.below(6) / 4));
    }
    for (int i = 0; i < 4; ++i) {
      const Endpoint from = scheme.output(names[random.below(3)] + ".out");
      const Endpoint to = scheme.input(names[random.below(3)] + ".in");
      scheme.link(from, to, {.delay = Duration(1s) * random.below(3)});
    }
    return scheme;
  }

  Setting models_;
  Registry registry_;
  Monitor monitor_;
};

TEST_F(StandardModels, PassTheConformanceSuite) {
  check_conformance([&] { return create(R"({"model": "Shop", "params": {"service": "3 s"}})"); },
                    {{1s, "in", "text"}, {2s, "in", 2.5}, {2s, "in", 7, 1}}, 8s);
}

TEST_F(StandardModels, NestedKernelsOnTheBusMatchTheReference) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CouplingScheme same = random_shops(seed);
    const ReferenceRun reference = run_reference(same, 12s);
    ASSERT_FALSE(reference.messages.empty());
    CouplingScheme scheme = random_shops(seed);
    Bus bus(scheme, monitor_, {.grants = BusOptions::Grants::horizons});
    SentLog log;
    bus.observe(log);
    EXPECT_EQ(bus.run(12s).undelivered, reference.undelivered);
    ASSERT_EQ(log.messages, reference.messages) << "seed " << seed;
  }
}

}  // namespace
}  // namespace simweft::test
