#include <gtest/gtest.h>

#include <cmath>

#include "simweft/bus/monitor.hpp"
#include "simweft/simulators/ode.hpp"
#include "support/conformance.hpp"
#include "support/settings.hpp"

namespace simweft::test {
namespace {

std::unique_ptr<Simulator> equations(const std::string& json) {
  static Monitor monitor;
  Problems problems;
  InputFiles files(".");
  const Setting table = settings(json);
  Section section(table, problems);
  const auto blueprint = read_ode(section, files, {});
  problems.throw_if_any();
  return blueprint->create({"plant", Random(0, 0), 100s, {}, monitor});
}

TEST(Equations, Conform) {
  const auto create = [] {
    return equations(R"({"sample": "0.5 s", "solver": {"tolerance": 1e-3, "absolute_tolerance": 1e-3},
      "states": {"c": {"start": 1, "rate": "feed - c"}, "doses": {"start": 0}},
      "inputs": {"feed": 0, "dose": {"set": {"c": "c + dose"}}}, "outputs": {"twice": "2 * c"},
      "events": {"low": {"when": "c < 0.5", "set": {"c": 1, "doses": "doses + 1"}, "send": "c"}}})");
  };
  check_conformance(create, {{200ms, "feed", 0}, {300ms, "feed", 0.1}, {1s, "dose", 0.2}, {1s, "dose", 0.1}},
                    2s);
}

TEST(Equations, GoOnFromASavedStateWithOtherParameters) {
  const auto decay = [](const std::string& k) {
    return equations(
        R"({"sample": "1 s", "states": {"c": {"start": 1, "rate": "-k * c"}}, "params": {"k": )" + k + "}}");
  };
  std::vector<Message> sent;
  const auto run = [&](Simulator& simulator, Tag next, Time until) {
    for (; next.time <= until; next = simulator.transition(next, {})) simulator.output(next, sent);
  };
  const auto first = decay("1");
  run(*first, first->start(), 1s);
  const auto second = decay("0.5");
  run(*second, second->restore(first->save().value_or(Value())), 4s);
  // The sample at 2 s was worked out before the state was saved.
  EXPECT_NEAR(sent.back().value.number(), std::exp(-2 - 0.5 * 2), 1e-7);
}

}  // namespace
}  // namespace simweft::test
