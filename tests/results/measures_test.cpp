#include "simweft/results/measures.hpp"

#include <fmt/format.h>
#include <cmath>

#include "fixture.hpp"

namespace simweft::test {
namespace {

using std::chrono::days;

/// Pairs of a time in seconds and a value.
using Feed = std::vector<std::pair<double, Value>>;

const Type unit_type{
    Kind::record, {}, {{"id", {Kind::string}}, {"side", {Kind::string}}, {"x", {Kind::real, "km"}}}};

Value unit_at(const std::string& id, double x) {
  return Value::record({{"id", id}, {"side", id.substr(0, 1)}, {"x", x}});
}

/// "name=value unit" of each measure of the port `s.p`. The state is saved and restored at each message.
std::string measured(const std::string& table, const Feed& feed, Time end, const Type& type = {Kind::real},
                     std::optional<Date> start = std::chrono::sys_days(2012y / 1 / 1)) {
  Problems problems;
  const CouplingScheme scheme = scheme_with({{"p", type}});
  const MeasurePlan plan(settings(table), problems);
  std::optional<Measures> measures(std::in_place, plan, scheme, start, end, problems);
  problems.throw_if_any();
  for (const auto& [time, value] : feed) {
    measures->sent({seconds(time), 0}, {}, value);
    if (feed.size() > 100) continue;
    const Value state = measures->save();
    measures.emplace(plan, scheme, start, end, problems).restore(state);
  }
  std::vector<std::string> words;
  for (const auto& [name, value, unit] : measures->values(end)) {
    words.push_back(fmt::format("{}={}{}", name, value ? fmt::to_string(*value) : "null", unit));
  }
  return fmt::to_string(fmt::join(words, " "));
}

std::string one(const std::string& statistic, const Feed& feed, const std::string& more = "",
                const Type& type = {Kind::real}) {
  return measured(fmt::format(R"({{"m":{{"{}":"s.p"{}}}}})", statistic, more), feed, 10s, type).substr(2);
}

/// One value a day from 2012-01-01.
Feed daily(int count, double (*value)(int day)) {
  Feed feed;
  for (int day = 0; day < count; ++day) feed.emplace_back(day * 86400.0, value(day));
  return feed;
}

TEST(Measures, EachStatisticOfAShortSeriesAndOfNone) {
  const Feed feed{{2, 4.0}, {3, 0.0}, {5, 1.0}, {6, 3.0}};
  const std::vector<std::array<std::string, 3>> cases{{"sum", "8", "0"},
                                                      {"count", "4", "0"},
                                                      {"mean", "2", "null"},
                                                      {"min", "0", "null"},
                                                      {"max", "4", "null"},
                                                      {"first", "4", "null"},
                                                      {"last", "3", "null"},
                                                      {"median", "2", "null"},
                                                      {"first_time", "2s", "nulls"},
                                                      {"last_time", "6s", "nulls"},
                                                      {"time_mean", "2.125", "null"},
                                                      {"integral", "17", "null"},
                                                      {"duration", "6s", "nulls"},
                                                      {"longest_spell", "5s", "nulls"},
                                                      {"spells", "2", "null"}};
  for (const auto& [statistic, expected, of_none] : cases) {
    EXPECT_EQ(one(statistic, feed), expected) << statistic;
    EXPECT_EQ(one(statistic, {}), of_none) << statistic;
  }
  EXPECT_EQ(one("std", {{0, 1.0}, {0, 3.0}, {0, 5.0}}), "2");
  EXPECT_EQ(one("quantile", feed, R"(,"q":0.75)"), "3.25");
  EXPECT_EQ(one("time_mean", {{10, 7.0}}), "7");
  EXPECT_EQ(one("max", {{1, 1.0}, {2, std::nan("")}, {3, 2.0}}), "null");
}

TEST(Measures, ConditionsAndWindows) {
  const Feed feed{{2, 4.0}, {3, 0.0}, {5, 1.0}, {6, 3.0}};
  EXPECT_EQ(one("first_time", feed, R"(,"where":"x < 1")"), "3s");
  EXPECT_EQ(one("sum", feed, R"(,"where":"x > 0 && t < 6","value":"1 / x")"), "1.25");
  EXPECT_EQ(one("longest_spell", feed, R"(,"where":"x < 2")"), "3s");
  EXPECT_EQ(one("last", feed, R"(,"at":"5 s")"), "1");
  EXPECT_EQ(one("last", feed, R"(,"at":"11 s")"), "null");
  EXPECT_EQ(one("last", feed, R"(,"until":"11 s")"), "3");
  EXPECT_EQ(one("integral", feed, R"(,"from":"2.5 s","until":"7 s")"), "6");
  EXPECT_EQ(one("spells", {{0, 1.0}, {4, 0.0}, {4, 1.0}}), "1");
  EXPECT_ERROR(one("sum", feed, R"(,"value":"1 / x")"), "measures.m", "3 s", "inf");
}

TEST(Measures, KnowAndConvertUnits) {
  const Feed feed{{0, 864.0}};
  EXPECT_EQ(one("sum", feed, R"(,"unit":"m")", {Kind::real, "km"}), "864000m");
  EXPECT_EQ(one("integral", feed, "", {Kind::real, "m3/s"}), "8640m3");
  EXPECT_EQ(one("integral", feed, "", {Kind::real, "mm/d"}), "0.1mm");
  EXPECT_EQ(one("integral", feed, R"(,"unit":"kJ")", {Kind::real, "W"}), "8.64kJ");
  EXPECT_EQ(one("duration", feed, R"(,"unit":"ms")"), "10000ms");
  EXPECT_EQ(one("sum", {{0, Duration(90s)}}, R"(,"unit":"min")", {Kind::duration}), "1.5min");
  const auto in = [](const char* unit) { return Value(2.0).with_unit(unit); };
  EXPECT_EQ(one("sum", {{0, in("m")}, {1, in("km")}}, "", Type{}), "2002m");
  EXPECT_ERROR(one("sum", feed, R"(,"unit":"W")", {Kind::real, "km"}), "a length is not a power");
}

TEST(Measures, ConvertWhatAPlainNumberStandsFor) {
  EXPECT_EQ(one("integral", {{0, 720.0}}, R"(,"unit":"h")"), "2h");
  EXPECT_EQ(one("integral", {{0, 720.0}}, R"(,"unit":"m3")"), "7200m3");
  EXPECT_EQ(one("mean", {{0, true}, {1, false}}, R"(,"unit":"%")", {Kind::boolean}), "50%");
  const Feed feed{{0, 1.0}, {1, 3.0}};
  EXPECT_EQ(one("mean", feed, R"(,"unit":"%","value":"x > 2")"), "50%");
  EXPECT_EQ(one("mean", feed, R"j(,"unit":"%","value":"100 * (x > 2)")j"), "50%");
  EXPECT_EQ(one("mean", feed, R"(,"unit":"%","value":"x > 2 ? 100 : 0")"), "50%");
  EXPECT_EQ(one("mean", feed, R"(,"unit":"%")"), "2%");
}

TEST(Measures, ByComponentAndOverComponents) {
  const Feed feed{{0, unit_at("r1", 9)},
                  {0, unit_at("b1", 5)},
                  {1, unit_at("r2", 4)},
                  {2, unit_at("r1", 3)},
                  {9, unit_at("r2", 1)}};
  EXPECT_EQ(measured(R"({"at":{"last":"s.p","value":"x","by":"id","match":{"side":"r"},"at":"5 s"},
                         "seen":{"count":"s.p","by":"id"}, "each":{"expression":"at / seen"},
                         "total":{"sum":"at","unit":"m"}})",
                     feed, 10s, unit_type),
            "at[r1]=3km at[r2]=4km each[b1]=null each[r1]=1.5 each[r2]=2 seen[b1]=1 seen[r1]=2 seen[r2]=2 "
            "total=7000m");
  EXPECT_EQ(measured(R"({"at":{"last":"s.p","value":"x","by":"side","at":"20 s"},"total":{"sum":"at"}})",
                     feed, 10s, unit_type),
            "at[b]=nullkm at[r]=nullkm total=nullkm");
  EXPECT_EQ(one("sum", {{0, Value::list({unit_at("r1", 2), unit_at("b1", 3)})}},
                R"(,"each":true,"value":"x")", Type::list(unit_type)),
            "5km");
  EXPECT_EQ(measured(R"({"n":{"count":"s.p","by":"x"}})", {{0, 10}, {0, 9}, {0, 10}}, 1s, {Kind::integer}),
            "n[9]=1 n[10]=2");
}

TEST(Measures, CalendarPeriods) {
  const Feed ones = daily(732, [](int) { return 1.0; });
  EXPECT_EQ(measured(R"({"y":{"sum":"s.p","per":"year"},"least":{"min":"y"}})", ones, days(731)),
            "least=365 y[2012]=366 y[2013]=365");
  EXPECT_EQ(measured(R"({"y":{"sum":"s.p","per":"year","first_month":10}})", ones, days(731)),
            "y[2011-10]=274 y[2012-10]=365 y[2013-10]=93");
  EXPECT_EQ(measured(R"({"y":{"sum":"s.p","per":"year","first_month":10,"whole":true}})", ones, days(731)),
            "y[2012-10]=365");
  EXPECT_EQ(measured(R"({"w":{"count":"s.p","per":"week","until":"9 d"}})", ones, days(731)),
            "w[2011-12-26]=1 w[2012-01-02]=7 w[2012-01-09]=2");
  EXPECT_EQ(measured(R"({"m":{"duration":"s.p","per":"month","unit":"d"}})", {{86400, 1.0}}, days(61)),
            "m[2012-01]=30d m[2012-02]=29d m[2012-03]=1d");
  EXPECT_EQ(measured(R"({"n":{"count":"s.p","per":"4 s"}})", {{9, 1.0}}, 10s), "n[0 s]=0 n[4 s]=0 n[8 s]=1");
  EXPECT_EQ(measured(R"({"n":{"count":"s.p","per":"day"}})", {{3600, 1.0}}, 2h, {Kind::real},
                     std::chrono::sys_days(1969y / 12 / 31) + 23h),
            "n[1969-12-31]=0 n[1970-01-01]=1");
}

TEST(Measures, OverPeriods) {
  const Feed feed = daily(121, [](int day) { return day >= 31 && day < 91 ? 0.0 : 1.0; });
  EXPECT_TRUE(mentions(measured(R"({"m":{"sum":"s.p","per":"month"},"dry":{"count":"m","where":"x == 0"},
                                    "drought":{"longest_spell":"m","where":"x == 0","unit":"d"}})",
                                feed, days(121)),
                       {"drought=60d dry=2 "}));
  EXPECT_TRUE(mentions(
      measured(R"({"a":{"max":"s.p","value":"x","by":"id","per":"5 s"},"b":{"sum":"a","keep":"period"},
                                    "c":{"mean":"a","keep":"component"}})",
               {{0, unit_at("p", 1)}, {1, unit_at("q", 2)}, {6, unit_at("p", 5)}}, 10s, unit_type),
      {"a[q,5 s]=nullkm b[0 s]=3km b[5 s]=5km c[p]=3km c[q]=2km"}));
}

TEST(Measures, SeattlesRainAddsUpExactly) {
  std::ifstream table(shared_data() / "weather" / "seattle-weather.csv");
  if (!table) GTEST_SKIP() << "the Seattle weather table is absent";
  Feed feed;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    feed.emplace_back(86400.0 * static_cast<double>(feed.size()), std::stod(line.substr(11)));
  }
  EXPECT_EQ(measured(R"({"rain":{"sum":"s.p"},"y":{"sum":"s.p","per":"year"},"z":{"median":"y"}})", feed,
                     days(1461)),
            "rain=4426 y[2012]=1226 y[2013]=828 y[2014]=1232.8 y[2015]=1139.2 z=1182.6");
}

TEST(Measures, ProblemsComeAllAtOnce) {
  EXPECT_ERROR(
      measured(R"({"a":{"summ":"s.p"},"b":{"sum":"s.q"},"c":{"sum":"s.p"},"d":{"count":"s.p","by":"sid"},
                            "e":{"expression":"f + 1"},"f":{"expression":"e"},"g":{"count":"s.p","per":"year"},
                            "h":{"quantile":"s.p","q":90},"i":{"count":"s.p","match":{"x":"far"}},"j":{"count":"s.p"},
                            "k":{"max":"j"},"l.m":{"count":"s.p"},"n":{},"o":{"sum":"s.p","max":"s.p"},
                            "p":{"count":"s.p","per":"1 ns"},"q":{"count":"s.p","where":"x = 1"}})",
               {}, 1s, unit_type, std::nullopt),
      "did you mean `sum`", "`q`", "`sum` needs a number", "no field `sid`", "from itself", "date of time 0",
      "between 0 and 1", "can never equal", "`j` is one number", "cannot be a measure's name", "does not say",
      "both `sum` and `max`", "more than 5000000 groups", "compare with `==`");
}

}  // namespace
}  // namespace simweft::test
