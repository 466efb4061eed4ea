#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include "puppet.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

using Reduce = LinkOptions::Reduce;

Type real_in(const std::string& unit) { return {Kind::real, unit}; }

/// What a port of type `to` hears in 20 s of `value`, which is sent at 0 s on a port of type `from`.
Lines carried(const Type& from, const Value& value, const Type& to, const LinkOptions& options = {}) {
  Stage stage;
  Puppet& source = stage.add("source", 0s);
  source.declared.outputs[0].type = from;
  source.say = [&](Tag) { return value; };
  Puppet& sink = stage.add("sink");
  sink.declared.inputs[0].type = to;
  stage.link("source", "sink", options);
  if (const Outcome outcome = stage.run(20s); outcome.failure) throw RunError(*outcome.failure);
  return sink.heard;
}

TEST(Links, ConvertUnits) { EXPECT_EQ(carried(real_in("km"), 7.8, real_in("m")), Lines{"0 s: 7800.0"}); }

TEST(Links, ThatDoNotFitNameBothPortsAndThoseThatWould) {
  Stage stage;
  stage.add("weather").declared.outputs = {
      {"wind", real_in("m/s")}, {"precipitation", real_in("cm")}, {"index", real_in("")}};
  stage.add("basin").declared.inputs = {{"rain", real_in("mm")}};
  CouplingScheme& scheme = stage.scheme;
  EXPECT_EQ(error_of([&] { scheme.link(scheme.output("weather.wind"), scheme.input("basin.rain")); }),
            "cannot link weather.wind (m/s) to basin.rain (mm): a speed is not a length\n"
            "  hint: weather's ports in a unit that converts to mm: precipitation");
  EXPECT_TRUE(scheme.links().empty());
  EXPECT_ERROR(carried(real_in("km"), 1.0, real_in("W")), "source.out (km)", "sink.in (W)");
  EXPECT_ERROR(carried(real_in("m3/s"), 1.0, real_in("m3")), "`integrate`");
  EXPECT_ERROR(carried(real_in(""), 1.0, real_in(""), {.delay = -1s}), "delay cannot be -1 s");
}

TEST(Links, FindAPortByItsPlainNameUnlessOneIsSpeltAsGiven) {
  Stage stage;
  stage.add("weather").declared.outputs = {{"max_temp", {}}, {"t", {}}, {"T", {}}};
  EXPECT_EQ(stage.scheme.output("weather.Max Temp").port, 0U);
  EXPECT_EQ(stage.scheme.output("weather.T").port, 2U);
}

TEST(Links, NameTheNearestPort) {
  Stage stage;
  stage.add("basin");
  EXPECT_ERROR(stage.scheme.output("basin"), "simulator.port");
  EXPECT_ERROR(stage.scheme.output("bassin.out"), "did you mean `basin`?");
  EXPECT_ERROR(stage.scheme.output("basin.otu"), "did you mean `out`?");
  EXPECT_ERROR(stage.scheme.output("basin.in"), "`in` is an input");
  EXPECT_ERROR(stage.add("basin"), "two simulators called `basin`");
  EXPECT_ERROR(stage.add("a.b"), "without a dot");
  EXPECT_ERROR(stage.add("back", never, never, -1s), "step of -1 s");
}

TEST(Expressions, GiveAResultInTheSendersUnitUnlessTheyNameOne) {
  EXPECT_EQ(carried(real_in("km"), 2.0, real_in("m"), {.expression = "x + 1"}), Lines{"0 s: 3000.0"});
  EXPECT_EQ(carried(real_in("km"), 2.0, real_in("W"), {.expression = "x", .unit = "kW"}),
            Lines{"0 s: 2000.0"});
  EXPECT_ERROR(carried(real_in("km"), 2.0, real_in("W"), {.expression = "x"}), "gives its `unit`");
  EXPECT_ERROR(carried(real_in("km"), 2.0, real_in("m"), {.unit = "m"}), "no `expression`");
  const Value two_km = Value(2.0).with_unit("km");
  EXPECT_EQ(carried({}, two_km, real_in("m"), {.expression = "x + 1"}), Lines{"0 s: 3000.0"});
}

TEST(Expressions, OverARecordTakeTheUnitOfTheFieldsThatTheyRead) {
  const Type leg{Kind::record, {}, {{"length", real_in("km")}, {"speed", real_in("km/h")}}};
  const Value value = Value::record({{"length", 6.0}, {"speed", 3.0}});
  EXPECT_EQ(carried(leg, value, real_in("m"), {.expression = "length / 2"}), Lines{"0 s: 3000.0"});
  EXPECT_ERROR(carried(leg, value, real_in("s"), {.expression = "length / speed"}), "mixes km and km/h");
  EXPECT_EQ(carried(leg, value, real_in("s"), {.expression = "length / speed", .unit = "h"}),
            Lines{"0 s: 7200.0"});
}

TEST(Expressions, FeedWholeNumbersAndBooleans) {
  EXPECT_EQ(carried(real_in(""), 2.6, {Kind::integer}, {.expression = "round(x)"}), Lines{"0 s: 3"});
  EXPECT_EQ(carried(real_in("m"), 2.6, {Kind::boolean}, {.expression = "x > 2"}), Lines{"0 s: true"});
  EXPECT_ERROR(carried(real_in(""), 2.6, {Kind::integer}, {.expression = "x"}), "source at 0 s", "2.6");
}

TEST(Expressions, ThatFailDoSoAtTheSendersTag) {
  EXPECT_ERROR(carried(real_in(""), 0.0, real_in(""), {.delay = 5s, .expression = "1 / x"}),
               "source at 0 s: on the link from source.out to sink.in", "inf");
}

TEST(Integrals, ReachASteppedReceiverAsTheirPeriodEnds) {
  Stage stage;
  stage.add("pump", 0s, 5s).declared.outputs[0].type = real_in("m3/s");
  Puppet& tank = stage.add("tank", never, never, 10s);
  tank.declared.inputs[0].type = real_in("L");
  stage.link("pump", "tank", {.reduce = Reduce::integrate, .period = 10s});
  stage.run(20s);
  // The pump sends 0, 5, 10 and 15 m3/s, each for 5 s.
  EXPECT_EQ(tank.heard, (Lines{"10 s: 25000.0", "20 s: 125000.0"}));
  EXPECT_EQ(stage.log.messages.size(), 5U);
}

TEST(Integrals, StartAtZeroWhereAveragesWaitForAValue) {
  Stage stage;
  stage.add("late", 15s);
  Puppet& total = stage.add("total");
  Puppet& mean = stage.add("mean");
  stage.link("late", "total", {.reduce = Reduce::integrate, .period = 10s});
  stage.link("late", "mean", {.delay = 1s, .reduce = Reduce::average, .period = 10s});
  stage.run(21s);
  EXPECT_EQ(total.heard, (Lines{"10 s: 0.0", "20 s: 75.0"}));
  EXPECT_EQ(mean.heard, Lines{"21 s: 15.0"});
}

TEST(Integrals, TakeAnyKindOfNumber) {
  const LinkOptions integral{.reduce = Reduce::integrate, .period = 20s};
  const Value flow = Value(2.0).with_unit("m3/s");
  EXPECT_EQ(carried({}, flow, real_in("L"), integral), Lines{"20 s: 40000.0"});
  EXPECT_EQ(carried({Kind::boolean}, true, real_in(""), integral), Lines{"20 s: 20.0"});
  EXPECT_EQ(carried({Kind::integer}, 3, real_in(""), integral), Lines{"20 s: 60.0"});
  EXPECT_ERROR(carried(real_in("m3"), 1.0, real_in("m3"), integral), "the integral of source.out (m3)");
  EXPECT_ERROR(carried(real_in(""), 1.0, real_in(""), {.reduce = Reduce::average}), "period cannot be 0");
}

TEST(Conformance, CatchesASimulatorThatForgetsItsState) {
  const auto forgetful = [] {
    auto puppet = std::make_unique<Puppet>();
    puppet->next = {};
    puppet->period = 1s;
    puppet->state = 0;
    return puppet;
  };
  EXPECT_NONFATAL_FAILURE(check_conformance(forgetful, {{1s, "in", 2}}, 3s),
                          "restored before the step at 1 s");
}

}  // namespace
}  // namespace simweft::test
