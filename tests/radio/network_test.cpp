#include "simweft/models/radio/network.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "simweft/bus/monitor.hpp"
#include "simweft/models/builtin.hpp"
#include "simweft/simulators/child.hpp"
#include "simweft/simulators/devs.hpp"
#include "simweft/simulators/process.hpp"
#include "support/conformance.hpp"
#include "support/settings.hpp"

namespace simweft::radio {
namespace {

using test::Stimulus;

Stimulus station(const std::string& id, double x, double power = 0.08, Time time = 0s) {
  return {time, "stations", to_value(Station{id, x, 0, power})};
}
Stimulus voice(Time time, const std::string& from, const std::string& to, const std::string& net = "a") {
  return {time, "voice", to_value(Voice{time.ns(), from, to, net, 10s})};
}

/// Both implementations of the network must pass these.
class Networks : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "ns3" && !bundled_program("simweft-ns3")) GTEST_SKIP() << "ns-3 is not installed";
    add_builtin_models(registry_);
  }

  std::unique_ptr<Simulator> create(const std::string& procedure = "{}") {
    const bool is_ns3 = GetParam() == "ns3";
    const Setting table =
        test::settings((is_ns3 ? R"({"command": "simweft-ns3")" : R"({"model": "radio.Network")") +
                       (R"(, "params": {"procedure": )" + procedure + "}}"));
    Problems problems;
    InputFiles files(".");
    Section section(table, problems);
    const auto blueprint = is_ns3 ? read_process(section, files) : read_devs(section, files, registry_);
    problems.throw_if_any();
    return blueprint->create({"net", Random(1, 0), 1h, {}, monitor_});
  }

  /// The outcomes, in the order of their coming, of inputs that are in the order of time.
  std::vector<Outcome> run(const std::vector<Stimulus>& inputs, const std::string& procedure = "{}") {
    const auto network = create(procedure);
    std::vector<Outcome> outcomes;
    for (const auto& [tag, port, value] : test::drive(*network, inputs, 1h)) {
      if (port == "outcomes") outcomes.push_back(from_value<Outcome>(value));
    }
    return outcomes;
  }

  Registry registry_;
  Monitor monitor_;
};

TEST(LinkBudget, GivesTheTextbookFigures) {
  const LinkBudget link;
  EXPECT_NEAR(10 * std::log10(link.sensitivity() * 1000), -119, 0.01);
  EXPECT_NEAR(link.sensitivity() / link.gain(7800), 0.0587, 0.0002);
  // Free space loses 32.45 + 20 log(MHz) + 20 log(km) dB.
  EXPECT_NEAR(-10 * std::log10(link.gain(10)) - link.system_loss, 32.45 + 20 * std::log10(150 * 0.01), 0.01);
  EXPECT_LE(link.gain(0), 1);
}

TEST_P(Networks, ReachAsFarAsThePowerAllows) {
  const auto outcomes =
      run({station("post", 0, 1), station("scout", 7800, 0.0585), voice(1s, "scout", "post"),
           station("scout", 7800, 0.0590, 100s), voice(101s, "scout", "post"),
           station("scout", 7900, 0.0590, 200s), voice(201s, "scout", "post")});
  ASSERT_EQ(outcomes.size(), 3);
  EXPECT_FALSE(outcomes[0].delivered);
  EXPECT_EQ(outcomes[0].attempts, 3);
  EXPECT_EQ(outcomes[0].delay, std::nullopt);
  EXPECT_EQ(outcomes[1].attempts, 1);
  EXPECT_NEAR(outcomes[1].delay.value_or(never).seconds(), 10.05, 0.001);
  EXPECT_FALSE(outcomes[2].delivered);
}

TEST_P(Networks, SendDataAtTheBitRate) {
  const auto outcomes =
      run({station("a", 0), station("b", 100), {1s, "data", to_value(Data{7, "a", "b", "n", 4800})}});
  ASSERT_EQ(outcomes.size(), 1);
  EXPECT_EQ(outcomes[0].id, 7);
  EXPECT_EQ(outcomes[0].medium, Medium::data);
  EXPECT_NEAR(outcomes[0].delay.value_or(never).seconds(), 0.55, 0.001);
}

TEST_P(Networks, WaitForANetThatTheyHearIsBusy) {
  const auto outcomes =
      run({station("a", -2000), station("post", 0), station("b", 2000), voice(1s, "a", "post"),
           voice(2s, "b", "post"), voice(3s, "b", "post", "another")});
  ASSERT_EQ(outcomes.size(), 3);
  for (const Outcome& outcome : outcomes) EXPECT_TRUE(outcome.delivered && outcome.attempts == 1);
  EXPECT_EQ(outcomes[1].net, "another");
  EXPECT_GT(outcomes[2].delay, 20s);
}

TEST_P(Networks, LoseBothMessagesOfStationsThatCannotHearEachOther) {
  const auto outcomes = run({station("a", -7000), station("post", 0), station("b", 7000),
                             voice(1s, "a", "post"), voice(2s, "b", "post")},
                            R"({"retries": 0})");
  ASSERT_EQ(outcomes.size(), 2);
  EXPECT_FALSE(outcomes[0].delivered || outcomes[1].delivered);
}

TEST_P(Networks, HearAMuchStrongerSignalThroughAWeakOne) {
  const auto outcomes = run({station("a", -1000), station("post", 0), station("b", 7000),
                             voice(1s, "a", "post"), voice(2s, "b", "post")},
                            R"({"retries": 0, "access": "aloha"})");
  ASSERT_EQ(outcomes.size(), 2);
  EXPECT_TRUE(outcomes[0].delivered);
  EXPECT_FALSE(outcomes[1].delivered);
}

TEST_P(Networks, HearNothingWhileTheySend) {
  const auto outcomes = run({station("a", 0), station("b", 100), voice(1s, "a", "b"), voice(2s, "b", "a")},
                            R"({"retries": 0, "access": "aloha"})");
  ASSERT_EQ(outcomes.size(), 2);
  EXPECT_FALSE(outcomes[0].delivered || outcomes[1].delivered);
}

TEST_P(Networks, DeliverOnceThoughTheAcknowledgementIsLost) {
  const auto outcomes =
      run({station("a", 0), station("mute", 100, 0), voice(1s, "a", "mute"), voice(2s, "a", "mute")});
  ASSERT_EQ(outcomes.size(), 2);
  EXPECT_TRUE(outcomes[0].delivered && outcomes[1].delivered);
  EXPECT_GT(outcomes[1].delay, 40s) << "it waits for three attempts at the first";
}

TEST_P(Networks, LoseWhatDoesNotFitTheQueue) {
  const auto outcomes =
      run({station("a", 0), station("b", 100), voice(1s, "a", "b"), voice(2s, "a", "b")}, R"({"queue": 1})");
  ASSERT_EQ(outcomes.size(), 2);
  EXPECT_EQ(outcomes[0].attempts, 0);
  EXPECT_TRUE(!outcomes[0].delivered && outcomes[1].delivered);
}

TEST_P(Networks, RefuseWhatCannotBe) {
  EXPECT_THROW(run({station("a", 0), voice(1s, "a", "nobody")}), Error);
  EXPECT_THROW(run({station("a", 0, -1)}), Error);
  EXPECT_THROW(run({station("a", 0), {1s, "data", to_value(Data{1, "a", "a", "n", 0})}}), Error);
  EXPECT_THROW(create(R"({"retries": -1})"), Error);
}

TEST_P(Networks, PassTheConformanceSuite) {
  test::check_conformance([&] { return create(); },
                          {station("a", 0), station("b", 100), voice(1s, "a", "b"), voice(7s, "b", "a")},
                          30s);
}

INSTANTIATE_TEST_SUITE_P(Both, Networks, ::testing::Values("radio", "ns3"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace simweft::radio
