#include "simweft/models/aggregate/theatre.hpp"

#include <gtest/gtest.h>

#include "simweft/bus/monitor.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/models/aggregate.hpp"
#include "simweft/simulators/devs.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"
#include "support/settings.hpp"

namespace simweft::test {
namespace {

using aggregate::Formation;
using aggregate::Pace;
using aggregate::Situation;

class AggregateTheatre : public ::testing::Test {
 protected:
  AggregateTheatre() { aggregate::add_models(registry_); }

  std::unique_ptr<Simulator> create() {
    Problems problems;
    InputFiles files(".");
    const Setting table = settings(R"({"model": "aggregate.Theatre", "params": {"alert": "2 km", "types": [
        {"name": "foot", "speed": "10 m/s", "kill_rate": 0.01, "range": "500 m"}]}})");
    Section section(table, problems);
    const auto blueprint = read_devs(section, files, registry_);
    problems.throw_if_any();
    return blueprint->create({"theatre", Random(1, 0), never, {}, monitor_});
  }

  /// Gives it each input at its time, on the port at that position, and keeps what it says.
  void play(const std::vector<std::pair<Time, Message>>& inputs, Time until) {
    const std::unique_ptr<Simulator> theatre = create();
    Tag next = theatre->start();
    for (auto input = inputs.begin();;) {
      const Tag tag = std::min(next, input == inputs.end() ? never_tag : Tag{input->first});
      if (tag.time > until) return;
      std::vector<Message> sent;
      std::vector<Message> given;
      if (tag == next) theatre->output(tag, sent);
      for (; input != inputs.end() && Tag{input->first} == tag; ++input) given.push_back(input->second);
      next = theatre->transition(tag, given);
      for (const auto& [port, value] : sent) {
        if (port == 0) last_[value.at("name").text()] = {tag.time, from_value<Situation>(value)};
        if (port == 1) wishes_.emplace_back(tag.time, from_value<Pace>(value).period);
      }
    }
  }

  static Message join(const std::string& side, int men, double east, double to_east, Duration period = {}) {
    return {0, to_value(Formation{side, side, "foot", men, east, 0, to_east, {}, period})};
  }
  static Message leave(const char* name) { return {1, name}; }

  Registry registry_;
  Monitor monitor_;
  std::map<std::string, std::pair<Time, Situation>> last_;
  std::vector<std::pair<Time, Duration>> wishes_;
};

TEST_F(AggregateTheatre, FollowsLanchestersSquareLaw) {
  play({{0s, join("red", 100'000, 0, 0, 100ms)}, {0s, join("blue", 60'000, 0.4, 0.4, 100ms)}}, 100s);
  EXPECT_NEAR(last_["red"].second.men, 80'000, 100);
  EXPECT_EQ(last_["blue"].second.men, 0);
  EXPECT_NEAR(last_["blue"].first.seconds(), 69.314718, 0.2);
}

TEST_F(AggregateTheatre, SaysHowFarAFormationGotAsItLeaves) {
  play({{0s, join("red", 10, 0, 5)}, {90s, leave("red")}}, 1h);
  EXPECT_EQ(last_["red"].first, 90s);
  EXPECT_NEAR(last_["red"].second.east, 0.9, 1e-12);
}

TEST_F(AggregateTheatre, AsksForAShorterPeriodWhileAnEnemyIsNear) {
  play({{0s, join("red", 1000, 3, -1)}, {0s, join("blue", 0, 9, 9)}, {1s, join("white", 1, 0, 0, 1h)}},
       10min);
  EXPECT_EQ(wishes_, (std::vector<std::pair<Time, Duration>>{{180s, 10s}, {420s, 60s}}));
  EXPECT_EQ(last_["white"].second.men, 0);
}

TEST_F(AggregateTheatre, RefusesWhatItCannotHold) {
  EXPECT_ERROR(play({{0s, leave("red")}}, 1s), "\"red\" is not in the theatre");
  EXPECT_ERROR(play({{0s, join("red", 1, 0, 0)}, {0s, join("red", 1, 0, 0)}}, 1s), "joins twice");
}

TEST_F(AggregateTheatre, Conforms) {
  check_conformance([&] { return create(); },
                    {{0s, "join", join("red", 100, 1.5, 0).value},
                     {0s, "join", join("blue", 50, 0, 0).value},
                     {70s, "pace", to_value(Pace{"red", 30s})},
                     {200s, "leave", "blue"}},
                    5min);
}

}  // namespace
}  // namespace simweft::test
