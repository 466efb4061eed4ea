#include <gtest/gtest.h>

#include <future>

#include "rig.hpp"
#include "simweft/core/random.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

/// Jobs go round between a server and a lossy channel, over links with ties, conversions and an integral.
std::string random_text(std::uint64_t seed, const std::string& federation) {
  auto choose = [random = Random(seed, 0)](std::initializer_list<const char*> choices) mutable {
    return choices.begin()[static_cast<std::size_t>(random.uniform() * static_cast<double>(choices.size()))];
  };
  std::string text =
      fmt::format(R"(format = 1
    run = {{ until = "15 s", seed = {} }}
    measures.load.time_mean = "c.in_system"
    [federation]
    {}
    [simulators]
    a = {{ kind = "devs", model = "std.Source", params = {{ interval = "1 s", distribution = "{}" }} }}
    b = {{ kind = "devs", model = "std.Channel", params = {{ delay = "1 s", loss = 0.5 }} }}
    c = {{ kind = "devs", model = "std.Server", params = {{ service = "500 ms", capacity = 2 }} {} }}
    d = {{ kind = "devs", model = "std.Router", params = {{ ways = 4, policy = "random" }} }}
    )",
                  seed, federation, choose({"fixed", "exponential"}), choose({"", ", step = \"2 s\""}));
  for (const char* from : {"a.out", "a.out", "a.out", "b.out", "c.out", "c.wait", "d.out1", "d.out2"}) {
    text +=
        fmt::format("[[links]]\nfrom = \"{}\"\nto = \"{}.in\"\ndelay = \"{}\"\n{}\n", from,
                    choose({"b", "c", "d"}), choose({"1 ns", "1 s", "1 s", "2500 ms"}),
                    from[0] == 'a' ? choose({"", "", "expression = \"x * 2\"", "average = \"3 s\""}) : "");
  }
  return text;
}

TEST(Federates, GiveTheResultOfOneProcess) {
  const std::string federations[] = {"", "advance = 'nmr'", "groups.pair = ['b', 'd']"};
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const std::string text = random_text(seed, federations[seed % 3]);
    const Product alone = run_text(text);
    ASSERT_EQ(alone.outcome.status, Status::finished) << alone.error();
    FakeRti rti;
    EXPECT_EQ(run_text(text, &rti).summary(), alone.summary()) << text;
    EXPECT_EQ(rti.tally().federations, 0);
  }
}

std::string pair_text(const std::string& until = "4 s", const std::string& interval = "1 s",
                      const std::string& delay = "1 s") {
  return fmt::format(R"(format = 1
    run.until = "{0}"
    federation.timeout = "100 ms"
    links = [{{ from = "a.out", to = "b.in", delay = "{2}" }}, {{ from = "b.out", to = "c.in", delay = "{2}" }}]
    [simulators]
    a = {{ kind = "devs", model = "std.Source", params.interval = "{1}" }}
    b = {{ kind = "devs", model = "std.Delay", params.delay = "0 s" }}
    c = {{ kind = "devs", model = "std.Sink" }}
    )",
                     until, interval, delay);
}

TEST(Federates, SkipEmptyWindows) {
  const std::string text = pair_text("10 h", "1 h", "1 ms");
  FakeRti rti;
  EXPECT_EQ(run_text(text, &rti).summary(), run_text(text).summary());
  // Three federates, and two messages in each of nine hours.
  EXPECT_LE(rti.tally().requests, 3 * 2 * 9);
}

TEST(Federates, RunApartAndAllLearnTheDigest) {
  const Product alone = run_text(pair_text());
  FakeRti rti;
  auto others = std::async(std::launch::async, [&] { return run_text(pair_text(), &rti, {"c", "b"}); });
  EXPECT_EQ(run_text(pair_text(), &rti, {"a"}).summary(), alone.summary());
  EXPECT_EQ(others.get().outcome.digest, alone.outcome.digest);
}

TEST(Federates, RefuseEachOtherOverDifferentScenarios) {
  FakeRti rti;
  const std::string groups = "[federation.groups]\nrest = ['b', 'c']\n";
  const auto text = [&](const char* until) {
    std::string whole = pair_text(until) + groups;
    return whole.erase(whole.find("federation.timeout"), sizeof "federation.timeout = \"100 ms\"");
  };
  auto other = std::async(std::launch::async, [&] { return run_text(text("5 s"), &rti, {"rest"}); });
  EXPECT_TRUE(mentions(run_text(text("4 s"), &rti, {"a"}).error(), {"a and rest run different scenarios"}));
  EXPECT_TRUE(mentions(other.get().error(), {"rest and a run different scenarios"}));
}

struct Trial {
  Fault fault;
  FakeRti::Tally tally;
  Product product;
};

/// The runs in which the fault strikes each message of each federate. They mostly wait, so they run side by
/// side.
std::vector<Trial> at_every_message(Fault::What what) {
  constexpr int batch = 12;
  std::vector<Trial> trials;
  for (int first = 0, struck = 1; struck > 0; first += batch) {
    std::vector<std::future<Trial>> running;
    for (const char* federate : {"a", "b", "c"}) {
      for (int index = first; index < first + batch; ++index) {
        running.push_back(
            std::async(std::launch::async, [fault = Fault{what, federate, index % 2 == 0, index / 2}] {
              FakeRti rti(fault);
              Product product = run_text(pair_text(), &rti);
              return Trial{fault, rti.tally(), std::move(product)};
            }));
      }
    }
    struck = 0;
    for (auto& future : running) {
      Trial trial = future.get();
      if (!trial.tally.struck) continue;
      ++struck;
      trials.push_back(std::move(trial));
    }
  }
  EXPECT_GT(trials.size(), 40);
  return trials;
}

/// A run gives the whole result, or fails for the right cause and keeps only rows that are right.
void expect_truth(Fault::What what, const std::function<std::string(const Trial&)>& cause) {
  const Product alone = run_text(pair_text());
  int data = 0;
  for (const Trial& trial : at_every_message(what)) {
    SCOPED_TRACE(fmt::format("message {} of {}", trial.fault.index, trial.fault.federate));
    const Product& product = trial.product;
    data += trial.fault.timestamped ? 1 : 0;
    if (product.outcome.status == Status::finished) {
      EXPECT_FALSE(trial.fault.timestamped);
      EXPECT_EQ(product.summary(), alone.summary());
      continue;
    }
    EXPECT_TRUE(mentions(product.error(), {cause(trial)}));
    EXPECT_TRUE(std::ranges::mismatch(product.rows, alone.rows).in1 == product.rows.end());
  }
  // Three messages of a, and two of b, arrive before the end.
  EXPECT_EQ(data, 5);
}

TEST(Faults, ALostMessageFailsTheRun) {
  expect_truth(Fault::What::drop, [](const Trial& trial) {
    return trial.fault.timestamped ? "the RTI has lost message" : "lost";
  });
}

TEST(Faults, ALostFederateFailsTheRun) {
  expect_truth(Fault::What::disconnect, [](const Trial&) { return "connection"; });
}

TEST(Faults, ADeadRtiFailsTheRun) {
  expect_truth(Fault::What::death, [](const Trial&) { return "the RTI"; });
}

TEST(Faults, ASlowFederateOrARepeatedMessageChangesNothing) {
  const std::string alone = run_text(pair_text()).summary();
  for (const Fault::What what : {Fault::What::stall, Fault::What::duplicate}) {
    for (const Trial& trial : at_every_message(what))
      EXPECT_EQ(trial.product.summary(), alone)
          << "message " << trial.fault.index << " of " << trial.fault.federate;
  }
}

}  // namespace
}  // namespace simweft::test
