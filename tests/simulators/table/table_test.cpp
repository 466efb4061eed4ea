#include "simweft/simulators/table.hpp"

#include <fmt/format.h>

#include "simweft/bus/monitor.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/settings.hpp"

namespace simweft {
namespace {

constexpr Duration day = 24h;

/// A table simulator whose time column is `t`, as a scenario would set it up.
struct TableRun {
  explicit TableRun(const std::string& content, const std::string& keys = {}, Time until = {}) {
    setup.until = until;
    scratch.write("t.csv", content);
    const std::string time = keys.find("\"time\"") == std::string::npos ? R"(, "time": "t")" : "";
    const Setting setting =
        test::settings(fmt::format(R"({{"file": "t.csv"{}{}{}}})", time, keys.empty() ? "" : ", ", keys),
                       scratch.path() + "/scenario.toml");
    Problems problems;
    Section section(setting, problems);
    InputFiles files(scratch.path());
    blueprint = read_table(section, files);
    section.finish();
    problems.throw_if_any();
    setup.start = blueprint->first_date();
  }

  std::string ports() const {
    return to_string(Type{Kind::record, {}, blueprint->create(setup)->ports().outputs});
  }

  /// What one port sends, which is the only one in use.
  std::vector<std::pair<Time, Value>> messages(std::uint32_t port = 0) const {
    const auto simulator = blueprint->create(setup);
    std::vector<bool> used(simulator->ports().outputs.size());
    used[port] = true;
    Problems problems;
    blueprint->check_use(setup, used, problems);
    problems.throw_if_any();
    std::vector<std::pair<Time, Value>> result;
    for (Tag tag = simulator->start(); tag.time <= setup.until; tag = simulator->transition(tag, {})) {
      std::vector<Message> outputs;
      simulator->output(tag, outputs);
      for (const Message& message : outputs) {
        if (message.port == port) result.emplace_back(tag.time, message.value);
      }
    }
    return result;
  }

  std::string sent(std::uint32_t port = 0) const {
    std::vector<std::string> lines;
    for (const auto& [time, value] : messages(port)) lines.push_back(to_string(time) + ": " + to_json(value));
    return fmt::to_string(fmt::join(lines, ", "));
  }

  test::Scratch scratch;
  Monitor monitor;
  RunSetup setup{"table", {}, {}, {}, monitor};
  std::unique_ptr<Blueprint> blueprint;
};

TEST(TableSimulator, Conforms) {
  const TableRun run("t (s),x (m),n,on,name\n1,0.5,1,true,a\n1,2,,false,b\n3,,3,true,a\n",
                     R"("missing": "skip", "after": "repeat", "period": "4 s")");
  test::check_conformance([&] { return run.blueprint->create(run.setup); }, {}, 20s);
}

TEST(TableSimulator, TypesItsPortsByTheirCells) {
  const std::string content =
      "Rain (cm),T,n,x,on,Sky Cover,bad\n1,2012-01-01,2.0,0.5,TRUE,fog,?\n1,2012-01-02,3,1,false,,7\n";
  EXPECT_EQ(TableRun(content).ports(),
            "{bad: int, n: int, on: bool, rain: float (cm), sky_cover: string, x: float}");
  const TableRun declared(content,
                          R"("units": {"RAIN": "mm", "x": "m"}, "types": {"n": "float", "bad": "string"})");
  EXPECT_EQ(declared.ports(),
            "{bad: string, n: float, on: bool, rain: float (mm), sky_cover: string, x: float (m)}");
  EXPECT_EQ(declared.sent(3), "0 s: 10.0");
  EXPECT_EQ(TableRun("t,temp (C)\n0,5\n", R"("units": {"temp": "degC"})").sent(), "0 s: 5.0");
  EXPECT_ERROR(TableRun(content, R"("units": {"rian": "mm", "x": "blorp"}, "time": "day")"),
               "did you mean `rain`", "unknown unit", "no column `day`");
}

TEST(TableSimulator, IsStrictOnlyInColumnsThatTheRunUses) {
  EXPECT_EQ(TableRun("t,x,y,y\n2012-01-01,1,?\n2012-01-02,2,3\n", "", day).sent(), "0 s: 1, 1 d: 2");
  EXPECT_ERROR(TableRun("t,x\n2012-01-01,trace\n2012-01-02,n/a\n2012-01-03,2\n").sent(),
               "t.csv:2:2: row 2, column `x`: \"trace\" is not a number", "t.csv:3:2");
  EXPECT_ERROR(TableRun("t,x,x\n0,1,2\n").sent(), "several columns");
  EXPECT_ERROR(TableRun("t;x\n0;1.234\n").sent(), "ambiguous");
}

TEST(TableSimulator, FillsMissingCellsAsTold) {
  const auto sent = [](const std::string& keys) {
    return TableRun("t (s),x\n0,1\n1,\n4,-9999\n5,6\n", keys, 5s).sent();
  };
  EXPECT_ERROR(sent(""), "t.csv:3:2", "empty", "`missing`", "skip", "zero", "hold", "interpolate");
  EXPECT_EQ(sent(R"("missing": ["skip", -9999])"), "0 s: 1, 5 s: 6");
  EXPECT_EQ(sent(R"("missing": ["zero", -9999])"), "0 s: 1, 1 s: 0, 4 s: 0, 5 s: 6");
  EXPECT_EQ(sent(R"("missing": {"x": ["hold", -9999]})"), "0 s: 1, 1 s: 1, 4 s: 1, 5 s: 6");
  EXPECT_EQ(sent(R"("missing": ["interpolate", -9999])"), "0 s: 1.0, 1 s: 2.0, 4 s: 5.0, 5 s: 6.0");
  EXPECT_ERROR(TableRun("t (s),x\n0,\n1,2\n", R"("missing": "hold")").sent(), "row 2", "no earlier value");
  EXPECT_ERROR(TableRun("t (s),x\n0,2\n1,\n", R"("missing": "interpolate")").sent(), "row 3",
               "no later value");
  EXPECT_ERROR(TableRun("t (s),x\n0,2\n1,oops\n", R"("missing": "hold")").sent(), "not a number");
}

TEST(TableSimulator, ReadsTimesExactly) {
  EXPECT_EQ(
      TableRun("t,x\n0.30000000000000004,1\n31536000.000000001,2\n", R"("time_unit": "s")", day * 366).sent(),
      "300 ms: 1, 31536000.000000001 s: 2");
  EXPECT_EQ(TableRun("t;x\n0,5;1\n", R"("time_unit": "10 min")", day).sent(), "5 min: 1");
  EXPECT_EQ(TableRun("t,x\n0,1\n90 s,2\n01:30,3\n", "", day).sent(), "0 s: 1, 90 s: 2, 90 min: 3");
  EXPECT_EQ(TableRun("d,h,x\n2012-01-01,00:00,1\n2012-01-01,06:00,2\n", R"("time": ["d", "h"])", day).sent(),
            "0 s: 1, 6 h: 2");
  EXPECT_ERROR(TableRun("t,x\n0,1\n5,2\n"), "row 3", "time_unit");
  EXPECT_ERROR(TableRun("t (h),x\n0,1\n", R"("time_unit": "s")"), "`time_unit` is 1 s", "h");
  EXPECT_ERROR(TableRun("t,x\n2012-01-01,1\nTotal,2\n,3\n"), "\"Total\" is not a date", "row 4");
  EXPECT_ERROR(TableRun("t,x\n1e12,1\n", R"("time_unit": "s")"), "row 2", "292 years");
  EXPECT_ERROR(TableRun("t,x\n"), "no rows");
}

TEST(TableSimulator, CountsFromAnOrigin) {
  const std::string serials = "t,x\n40909,1\n40910,2\n40911,3\n";
  const TableRun run(serials, R"("time_unit": "d", "time_origin": "1899-12-30")", day);
  EXPECT_EQ(to_string(*run.setup.start), "2012-01-01");
  EXPECT_EQ(run.sent(), "0 s: 1, 1 d: 2");
  EXPECT_ERROR(TableRun(serials, R"("time_unit": "d")", day).sent(), "starts at 40909 d", "time_origin");
}

TEST(TableSimulator, TakesUnitsFromARowOrFromTheCells) {
  EXPECT_EQ(TableRun("t,x\nyyyy-mm-dd,mm\n2012-01-01,1\n").ports(), "{x: float (mm)}");
  const TableRun run("t (s);x;wet;room\n0;−1,5 km;45%;2A\n1;20 m;5%;2B\n", "", 1s);
  EXPECT_EQ(run.ports(), "{room: string, wet: float (%), x: float (km)}");
  EXPECT_EQ(run.sent(2), "0 s: -1.5, 1 s: 0.02");
  EXPECT_ERROR(TableRun("t (s),x\n0,5 cm\n1,20\n").sent(), "row 2", "a length is not a plain number");
}

TEST(TableSimulator, SortsRowsAndKeepsTheOrderOfTies) {
  EXPECT_EQ(TableRun("t (s),x\n2,a\n1,b\n2,c\n-1,d\n", "", 2s).sent(), R"(1 s: "b", 2 s: "a", 2 s: "c")");
}

TEST(TableSimulator, RefusesARepeatedDayInADailySeries) {
  const std::string content = "t,x\n2012-01-01,1\n2012-01-02,2\n2012-01-02,3\n2012-01-03,4\n";
  EXPECT_ERROR(TableRun{content}, "row 4", "row 3", "`repeated`");
  EXPECT_EQ(TableRun(content, R"("repeated": "all")", day).sent(), "0 s: 1, 1 d: 2, 1 d: 3");
  EXPECT_EQ(TableRun(content, R"("repeated": "first")", day).sent(), "0 s: 1, 1 d: 2");
  EXPECT_EQ(TableRun(content, R"("repeated": "last")", day).sent(), "0 s: 1, 1 d: 3");
}

TEST(TableSimulator, PlacesDatesByTheRunsStart) {
  const std::string content = "t,x\n2012-01-01,1\n2012-01-02,2\n2012-01-03,3\n";
  const auto sent_from = [&](std::chrono::hours start, const std::string& keys) {
    TableRun run(content, keys, day * 2);
    *run.setup.start += start;
    return run.sent();
  };
  EXPECT_EQ(sent_from(24h, ""), "0 s: 2, 1 d: 3");
  EXPECT_EQ(sent_from(-36h, ""), "36 h: 1");
  EXPECT_EQ(sent_from(24h * 8, R"("after": "repeat")"), "0 s: 3, 1 d: 1, 2 d: 2");
  EXPECT_ERROR(sent_from(24h * 8, ""), "ends at -6 d (2012-01-03)");
}

TEST(TableSimulator, AnEvenlySpacedTableMustLast) {
  const std::string content = "t (s),x\n0,1\n1,2\n2,3\n";
  EXPECT_EQ(TableRun(content, "", 3s).messages().size(), 3U);
  EXPECT_ERROR(TableRun(content, "", 3001ms).sent(), "ends at 2 s", "`after`", "nothing", "repeat");
  EXPECT_EQ(TableRun(content, R"("after": "nothing")", 9s).messages().size(), 3U);
  EXPECT_EQ(TableRun(content, R"("after": "repeat")", 4s).sent(), "0 s: 1, 1 s: 2, 2 s: 3, 3 s: 1, 4 s: 2");
  EXPECT_ERROR(TableRun("t,x\n2012-01,1\n2012-02,2\n2012-03,3\n", "", day * 100).sent(), "`after`");
  const std::string events = "t (s),x\n0,1\n1,2\n5,3\n";
  EXPECT_EQ(TableRun(events, "", day).messages().size(), 3U);
  EXPECT_ERROR(TableRun(events, R"("after": "repeat")"), "`period` to more than 5 s");
}

TEST(TableSimulator, StopsRepeatingAtTheLimitOfTime) {
  EXPECT_EQ(TableRun("t (d),x\n1,1\n", R"("after": "repeat", "period": "100000 d")", day * 106'000).sent(),
            "1 d: 1, 100001 d: 1");
}

TEST(TableSimulator, PlaysFourYearsOfSeattlesRain) {
  std::ifstream file(test::shared_data() / "weather" / "seattle-weather.csv");
  if (!file) GTEST_SKIP() << "seattle-weather.csv is absent";
  const TableRun run({std::istreambuf_iterator<char>(file), {}}, R"("time": "date")", day * 1461);
  double rain = 0;
  for (const auto& [time, value] : run.messages()) rain += value.number();
  EXPECT_NEAR(rain, 4426.0, 1e-9);
}

TEST(TableSimulator, RefusesAMarkThatIsNotDeclared) {
  for (const std::string mark : {"-9999", "-999", "-99.9", "-99.900002", "9999.9", "999.9", "1e+20"}) {
    const std::string content = "t (s),x\n0,120.5\n1," + mark + "\n";
    EXPECT_ERROR(TableRun(content).sent(), "t.csv:3:2", mark + " looks like a mark",
                 R"(missing = ["skip", )" + mark, "not_missing = [" + mark);
    EXPECT_ERROR(TableRun(content, R"("missing": "zero")").sent(), "looks like a mark");
    EXPECT_EQ(TableRun(content, R"("missing": ["hold", )" + mark + "]", 1s).sent(), "0 s: 120.5, 1 s: 120.5");
    EXPECT_EQ(TableRun(content, R"("not_missing": )" + mark, 1s).messages().back().second, std::stod(mark));
  }
  EXPECT_ERROR(TableRun("t (s),x\n0,-999\n1,-9999\n", R"("missing": ["skip", -9999])").sent(), "-999 looks");
  EXPECT_EQ(TableRun("t (s),x\n0,-99\n1,-85\n2,999.9\n3,1013\n", "", 3s).messages().size(), 4U);
  EXPECT_EQ(TableRun("t (s),a,unused\n0,1,-9999\n").sent(), "0 s: 1");
}

TEST(TableSimulator, FillsMissingTexts) {
  const std::string content = "t (s),sky\n0,fog\n1,\n2,sun\n";
  EXPECT_EQ(TableRun(content, R"("missing": "zero")", 2s).sent(), R"(0 s: "fog", 1 s: "", 2 s: "sun")");
  EXPECT_EQ(TableRun(content, R"("missing": "hold")", 2s).sent(), R"(0 s: "fog", 1 s: "fog", 2 s: "sun")");
}

TEST(TableSimulator, NeverOverrulesAHeadersUnitSilently) {
  const auto sent = [](const std::string& header, const std::string& unit) {
    return TableRun("t (h),x (" + header + ")\n0,50\n6,0\n12,0\n", R"("units": {"x": ")" + unit + "\"}")
        .messages()
        .at(0)
        .second.number();
  };
  EXPECT_NEAR(sent("F", "degC"), 10, 1e-12);
  EXPECT_EQ(sent("min", "degC"), 50);
  EXPECT_EQ(sent("mm/d", "mm"), 12.5);
  EXPECT_EQ(sent("mm", "mm/d"), 200);
  EXPECT_EQ(sent("dBm", "W"), 100);
  EXPECT_ERROR(sent("g", "m/s2"), "t.csv:1", "\"x (g)\" does not fit the m/s2", "a mass is not");
}

}  // namespace
}  // namespace simweft
