#include <cmath>
#include <filesystem>
#include <sstream>
#include <thread>

#include "fixture.hpp"
#include "simweft/results/csv.hpp"
#include "simweft/results/statistics.hpp"

namespace simweft::test {
namespace {

class ResultsFile : public ::testing::Test {
 protected:
  /// Records a run in which `send` makes the messages.
  template <class Send>
  void record(const CouplingScheme& scheme, const std::string& plan, Send send,
              std::optional<Date> start = {}) {
    Problems problems;
    const Setting table = settings(plan);
    Section section(table, problems);
    Recorder recorder(read_record_plan(section), scheme, problems);
    problems.throw_if_any();
    ResultsWriter writer(file);
    recorder.stream_to(writer, writer.begin(run_info(scheme, start)));
    send([&](Time time, std::uint32_t port, const Value& value) {
      recorder.sent({time, 0}, {0, port}, value);
    });
    recorder.end({.measures = {{"=rain", 2.5, "mm"}, {"none", {}, ""}}});
  }

  std::string csv(const CsvOptions& options) const {
    std::ostringstream out;
    export_csv(ResultsReader(file), options, out);
    return out.str();
  }

  std::string content() const { return (std::ostringstream() << std::ifstream(file).rdbuf()).str(); }

  Scratch scratch;
  std::string file = scratch.path() + "/results.db";
};

TEST_F(ResultsFile, HoldsNaturalSqlValues) {
  record(scheme_with({{"p", {}}}), "{}", [](auto send) {
    for (const Value& value : std::vector<Value>{true,
                                                 -3,
                                                 2.0,
                                                 std::numeric_limits<std::uint64_t>::max(),
                                                 Duration(1500ms),
                                                 "007",
                                                 Value::bytes("ab"),
                                                 Value::enumeration("red", 1),
                                                 parse_json(R"({"a":[1]})"),
                                                 {}}) {
      send(1s, 0, value);
    }
  });
  EXPECT_EQ(sql(file, "SELECT seq, typeof(value), value FROM trace ORDER BY seq"),
            "0|integer|1\n1|integer|-3\n2|real|2.0\n3|text|18446744073709551615\n4|real|1.5\n5|text|007\n"
            "6|blob|ab\n7|text|red\n8|text|{\"a\":[1]}\n9|null|NULL\n");
  EXPECT_EQ(sql(file, "SELECT * FROM trace LIMIT 1"), "1|0|1000000000|0|s|p|1\n");
  EXPECT_EQ(sql(file, "SELECT * FROM runs"), "1|finished|0|0|{}|\n");
  EXPECT_EQ(sql(file, "SELECT * FROM measures"), "1|=rain|2.5\n1|none|NULL\n");
}

TEST_F(ResultsFile, KeepsEveryRowOfEachRunAndEndsAsOnePlainFile) {
  for (int run = 0; run < 2; ++run) {
    record(scheme_with({{"p", {Kind::integer}}}), "{}", [](auto send) {
      for (int i = 0; i < 100'003; ++i) send(Time::from_ns(i), 0, i);
    });
  }
  EXPECT_EQ(sql(file, "SELECT run, count(*), sum(seq = value AND seq = time_ns) FROM trace GROUP BY run"),
            "1|100003|100003\n2|100003|100003\n");
  EXPECT_EQ(sql(file, "PRAGMA journal_mode; SELECT count(*) FROM provenances"), "delete\n1\n");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_F(ResultsFile, KeepsTextsAmongOtherValuesWhileTwoRunsTakeTurns) {
  const CouplingScheme scheme = scheme_with({{"p", {}}});
  const auto value_at = [](int i) {
    const Value text = std::string(i % 7, 'x');
    return i % 3 == 0 ? Value(i) : i % 3 == 1 ? text : Value::record({{"i", i}, {"text", text}});
  };
  constexpr int count = 20'000;
  Problems problems;
  ResultsWriter writer(file);
  std::vector<Recorder> recorders(2, Recorder({}, scheme, problems));
  for (Recorder& recorder : recorders) recorder.stream_to(writer, writer.begin(run_info(scheme)));
  for (int i = 0; i < count; ++i) {
    for (Recorder& recorder : recorders) recorder.sent({Duration(1s) * i, 0}, {}, value_at(i));
  }
  for (Recorder& recorder : recorders) recorder.end({});

  const ResultsReader results(file);
  for (const int run : {1, 2}) {
    int i = 0;
    for (auto row = results.trace(run); row.next(); ++i)
      ASSERT_EQ(row.value(), i % 3 == 2 ? to_json(value_at(i)) : value_at(i)) << i;
    EXPECT_EQ(i, count);
  }
  EXPECT_EQ(sql(file, "SELECT count(*) FROM trace WHERE time_ns != seq * 1000000000"), "0\n");
}

TEST_F(ResultsFile, KeepsItsLogShortUnderAWriterThatNeverPauses) {
  std::uintmax_t longest = 0;
  record(scheme_with({{"p", {}}}), "{}", [&](auto send) {
    for (int i = 0; i < 1000; ++i) {
      send(Duration(1s) * i, 0, std::string(100'000, static_cast<char>('a' + i % 26)));
      longest = std::max(longest, std::filesystem::file_size(file + "-wal"));
    }
  });
  EXPECT_LT(longest, 45'000'000U);
  EXPECT_FALSE(std::filesystem::exists(file + "-wal"));
  EXPECT_EQ(sql(file, "PRAGMA integrity_check"), "ok\n");
  EXPECT_EQ(sql(file, "SELECT sum(length(value)) FROM trace WHERE unicode(value) = 97 + seq % 26"),
            "100000000\n");
}

TEST_F(ResultsFile, RefusesRowsWhosePortWasDeleted) {
  record(scheme_with({{"a", {}}, {"b", {}}, {"c", {}}}), "{}", [](auto send) { send(1s, 2, 1.0); });
  for (const char* name : {"c", "a"}) {
    sql(file, std::string("DELETE FROM ports WHERE name = '") + name + "'");
    EXPECT_ERROR(csv({}), "missing from the table `ports`");
  }
}

TEST_F(ResultsFile, ThinsByPortAndInterval) {
  const CouplingScheme scheme = scheme_with({{"a", {}}, {"b", {}}, {"c[1]", {}}, {"other", {}}});
  record(scheme, R"({"every":"2 s","ports":["s.a","s.b","*[1]",{"port":"s.b","every":0}]})", [](auto send) {
    for (const int second : {1, 1, 2, 3, 7}) {
      for (std::uint32_t port = 0; port < 4; ++port) send(seconds(second), port, second);
    }
  });
  EXPECT_EQ(sql(file, "SELECT port, group_concat(value) FROM trace GROUP BY port"),
            "a|1,1,2,7\nb|1,1,2,3,7\nc[1]|1,1,2,7\n");
  EXPECT_ERROR(record(scheme, R"({"ports":["s.othr"]})", [](auto) {}), "scenario.toml:1:1",
               "matches no output port", "s.other");
}

TEST_F(ResultsFile, RefusesOtherFilesUntouched) {
  const auto expect_refusal = [&](const std::string& words) {
    const std::string before = content();
    EXPECT_THROW(ResultsWriter{file}, InputError);
    EXPECT_ERROR(ResultsReader{file}, file, words);
    EXPECT_EQ(content(), before);
    std::filesystem::remove(file);
  };
  for (const std::string& text : {std::string("x"), std::string("notes\n"), std::string(5000, 'x')}) {
    scratch.write("results.db", text);
    expect_refusal("not a Simweft results file");
  }
  sql(file, "PRAGMA journal_mode = WAL; CREATE TABLE runs (x)");
  expect_refusal("not a Simweft results file");
  ResultsWriter{file}.flush();
  sql(file, "PRAGMA user_version = 99");
  expect_refusal("format 99");
  EXPECT_ERROR(ResultsReader{file}, "No such file");
  EXPECT_ERROR(ResultsWriter{scratch.path()}, "not a Simweft results file");
}

TEST_F(ResultsFile, ARunThatNeverEndsReadsAsFailed) {
  std::optional<ResultsWriter> writer(std::in_place, file);
  writer->begin(run_info());
  EXPECT_EQ(sql(file, "SELECT status FROM runs"), "running\n");
  EXPECT_EQ(sql(file,
                "PRAGMA busy_timeout = 9000; BEGIN IMMEDIATE; UPDATE heartbeats SET seen = seen - 60; SELECT "
                "status FROM runs"),
            "9000\nfailed\n");
  writer.reset();
  EXPECT_EQ(ResultsReader(file).run(1).status, Status::failed);
}

TEST_F(ResultsFile, WritersShareANewFile) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int run = 0; run < 5; ++run) {
        record(scheme_with({{"p", {}}}), "{}", [](auto send) {
          for (int i = 0; i < 300; ++i) send({}, 0, i);
        });
      }
    });
  }
  threads.clear();
  EXPECT_EQ(
      sql(file,
          "SELECT count(*), sum(seq = value) FROM trace JOIN runs USING (run) WHERE status = 'finished'"),
      "6000|6000\n");
}

TEST_F(ResultsFile, AStudyCarriesOnFromItsLatestAttempts) {
  const Analysis study{.identity = "abc", .definition = parse_json(R"({"replications":2})")};
  RunInfo info = run_info();
  info.seed = std::numeric_limits<std::uint64_t>::max();
  info.factors = parse_json(R"({"power":"1 W"})");
  for (const Status status : {Status::interrupted, Status::finished}) {
    ResultsWriter writer(file);
    info.analysis = writer.open_analysis(study);
    writer.add(info,
               {.outcome = {.status = status}, .measures = {{"m", 1.0, "s"}}, .wall_times = {{"s", 0.5}}});
    writer.conclude(info.analysis, "done");
  }
  const ResultsReader reader(file);
  EXPECT_EQ(reader.runs().size(), 2);
  EXPECT_EQ(reader.analysis(1).answer, Value("done"));
  const std::vector<StoredRun> runs = reader.runs(1);
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0].status, Status::finished);
  EXPECT_EQ(runs[0].info.seed, info.seed);
  EXPECT_EQ(runs[0].info.factors, info.factors);
  EXPECT_EQ(runs[0].measures.at(0).unit, "s");
  EXPECT_EQ(runs[0].wall_times.at(0).seconds, 0.5);
}

TEST_F(ResultsFile, ExportsCsvThatASpreadsheetCannotRun) {
  const auto send_all = [](auto send) {
    send(500ms, 0, -1.5);
    send(500ms, 1, "=1+1");
    send(500ms, 1, " @a,\"b\"");
    send(24h, 0, 2.0);
  };
  record(scheme_with({{"flow", {Kind::real, "m3"}}, {"+note", {Kind::string}}}), "{}", send_all,
         std::chrono::sys_days(2012y / 1 / 1));
  EXPECT_EQ(csv({.ports = {"*flow"}}),
            "run,time_s,date,microstep,source,port,value,unit\n1,0.5,2012-01-01T00:00:00.5,0,s,flow,-1.5,m3\n"
            "1,86400,2012-01-02,0,s,flow,2.0,m3\n");
  EXPECT_EQ(csv({.wide = true}),
            "run,time_s,date,microstep,s.+note,s.flow\n1,0.5,2012-01-01T00:00:00.5,0,'=1+1,-1.5\n"
            "1,0.5,2012-01-01T00:00:00.5,0,\"' @a,\"\"b\"\"\",\n1,86400,2012-01-02,0,,2.0\n");
  EXPECT_EQ(csv({.table = CsvOptions::Table::measures, .wide = true}),
            "run,status,seed,replication,'=rain,none\n1,finished,0,0,2.5,\n");
  EXPECT_ERROR(csv({.runs = {7}}), "no run 7");
  EXPECT_ERROR(csv({.ports = {"s.flo"}}), "s.flow");
}

TEST_F(ResultsFile, DescribesALinkThroughAHiddenSimulatorAsOne) {
  Stage stage;
  stage.add("a");
  stage.add("b");
  stage.link("a", "b", {.delay = 5s, .reduce = LinkOptions::Reduce::average, .period = 1s});
  const Value coupling = describe_coupling(stage.scheme);
  EXPECT_EQ(coupling.at("simulators").items().size(), 2);
  EXPECT_EQ(to_json(coupling.at("links")),
            R"([{"from":"a","output":"out","to":"b","input":"in","delay":"5 s"}])");
}

TEST(Moments, GivesStudentsInterval) {
  Moments moments;
  for (const double number : {2, 4, 4, 4, 5, 5, 7, 9}) moments.add(1e9 + number);
  EXPECT_NEAR(*moments.half_width(), 2.364624 * std::sqrt(32.0 / 7 / 8), 1e-6);
}

}  // namespace
}  // namespace simweft::test
