#include "simweft/tables/table.hpp"

#include <fmt/format.h>

#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/settings.hpp"

namespace simweft {
namespace {

Table open_table(const std::string& content, const std::string& keys = "{}",
                 const std::vector<std::string>& expected = {}) {
  const Setting setting = test::settings(keys);
  Problems problems;
  Section section(setting, problems);
  const TableFormat format = read_table_format(section);
  problems.throw_if_any();
  return {test::Scratch().write("t.csv", content), format, expected};
}

SIMWEFT_ENUM(Lining, earth, concrete)

struct Canal {
  std::string id;
  Quantity<"m"> full_length = -1;
  SIMWEFT_FIELDS(id, full_length)
};

std::string canals(const std::string& content, const std::string& keys = "{}") {
  return to_json(to_value(open_table(content, keys, {"id"}).read<Canal>()));
}

std::string cell_as(const Type& type, const std::string& cell, const std::string& keys = "{}") {
  return to_json(open_table("id\tx\na\t" + cell + "\n", keys).value(0, 1, type));
}

std::string dates_of(const std::string& cells, const std::string& keys = "{}") {
  std::vector<std::string> texts;
  for (const Date date : open_table("when\n" + cells, keys, {"when"}).dates(std::vector<std::size_t>{0})) {
    texts.push_back(to_string(date));
  }
  return fmt::to_string(fmt::join(texts, " "));
}

TEST(Table, GivesOneResultHoweverItWasSaved) {
  for (const char* content : {
           "id,full_length\na,1234.5\nb,2\n",
           "id,full_length\r\na,1234.5\r\nb,2",
           "id,full_length\ra,1234.5\rb,2\r",
           "\ufeff\"id\",\"full_length\"\n\"a\",\"1,234.5\"\n \"b\" , 2\n",
           "id;full_length\na;1234,5\nb;2\n",
           "sep=;\nid;full_length;\na;1.234,5;\nb;2;\n",
           "id\tfull_length\na\t1\u202f234,5\nb\t+2\n",
           "id|full_length\na|1'234.5\nb|2e0\n",
           " ID ,\u00a0Full Length \na,1234.5\nb,2\n",
           "Canals, north\nid,4711\n\nid,full_length\n\na,1234.5\n,\n# surveyed\nb,2\n\n",
           "Canals, north;;\n;;\nid;note;full_length\na;\"x;\n\"\"y\"\"\";1234,5\nb;5\" pipe;2\n",
           "```csv\nid,full_length\na,1234.5\nb,2\n```\n",
           "id,full_length,depth\n,km,m\na,1.2345,\nb,0.002,3\n",
           ",full_length (km),id\n0,1.2345,a\n1,0.002,b\n",
           "id,full_length\na,1.2345 km\nb,2 m\n",
           "id,full_length\n,-\na,1234.5\nb,2\n",
           "id,full_length\n-,[km]\na,1.2345\nb,0.002\n",
       }) {
    EXPECT_EQ(canals(content), R"([{"id":"a","full_length":1234.5},{"id":"b","full_length":2.0}])")
        << content;
  }
}

TEST(Table, FindsAHeaderWithoutExpectedNames) {
  EXPECT_EQ(open_table("A title\n\na;b\n1,5;2,5\n").column_names(), (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(open_table("x,y\na  b\n 1\t2\n", R"({"header_row": 2, "separator": " "})").text(0, 1), "2");
}

TEST(Table, NamesColumnsPlainlyUnlessThatConfusesThem) {
  const Table table = open_table("Rain [mm],t,T (K),temp (min),temp (max),n (2012),Осадки,x,x\n");
  EXPECT_EQ(table.column_names(), (std::vector<std::string>{"rain", "t", "T", "temp_(min)", "temp_(max)",
                                                            "n_(2012)", "осадки", "x", "x"}));
  EXPECT_EQ(table.columns()[0].unit, "mm");
  EXPECT_EQ(table.find("RAIN [mm]"), 0U);
  EXPECT_EQ(table.find("T"), 2U);
  EXPECT_ERROR(table.find("x"), "several columns");
  EXPECT_ERROR(table.column("rian"), "did you mean `rain`?");
}

TEST(Table, NeverTakesDataForARowOfUnits) {
  for (const char* content : {"id,parent\nA,\n1,A\n", "id,x\nroot,m\nleaf,1\n",
                              "day,x\n2012-01-01,T\n2012-01-02,1\n", "id,x,y\n,m,blorp\n1,2,3\n"}) {
    EXPECT_EQ(open_table(content).rows(), 2U) << content;
  }
}

TEST(Table, DecodesOnlyAsTold) {
  const std::string korean = "\xb0\xad\xbf\xec,b\n1,2\n";
  EXPECT_EQ(open_table(korean, R"({"encoding": "CP949"})").columns()[0].name, "강우");
  EXPECT_ERROR(open_table("a,b\n" + korean), "t.csv:2: the text is not UTF-8", "encoding");
  const std::string wide("\xff\xfex\0\n\0001\0", 8);
  EXPECT_EQ(open_table(wide, R"({"encoding": "UTF-16"})").number(0, 0), 1);
  EXPECT_ERROR(open_table(wide), "encoding");
  EXPECT_ERROR(open_table(wide.substr(2)), "NUL", "encoding");
  EXPECT_ERROR(open_table(korean, R"({"encoding": "klingon"})"), "unknown `encoding`");
  EXPECT_ERROR(open_table("PK\x03\x04..."), "workbook", "CSV UTF-8");
  EXPECT_ERROR(open_table("\n,,\n", R"({"separator": ","})"), "empty");
}

TEST(Table, RefusesRowsThatWouldShiftOrVanish) {
  EXPECT_ERROR(canals("id,full_length\na,1,5\nb,2,5\n"), "t.csv:2: row 2 has 3 cells", "t.csv:3");
  EXPECT_ERROR(canals("id,full_length\n\"a,1\nb,2\n"), "t.csv:2: a quote");
  EXPECT_ERROR(canals("id,full_length\n\"a,1\n\"b\",2\n"), "t.csv:2: a quote");
}

TEST(Table, NeverGuessesADecimalMark) {
  EXPECT_ERROR(canals("id;full_length\na;1.234\n"), "t.csv:2:2: row 2, column `full_length`", "ambiguous",
               "decimal");
  EXPECT_ERROR(canals("id,full_length\na,\"1,234\"\n"), "ambiguous");
  EXPECT_ERROR(canals("id;full_length\na;1,5\nb;2,5\nc;3.5\n"), "row 4", "decimal mark");
  EXPECT_TRUE(test::mentions(canals("id,full_length\na,1.234\n"), {"1.234"}));
  EXPECT_TRUE(test::mentions(canals("id;full_length\na;1.234\n", R"({"decimal": ","})"), {"1234.0"}));
  EXPECT_TRUE(test::mentions(canals("id;full_length\na;1.234\nb;0,5\n"), {"1234.0"}));
  EXPECT_TRUE(test::mentions(canals("id,full_length,x\na,\"1,234\",0.5\n"), {"1234.0"}));
}

TEST(Table, ReadsACellAsTheTypeAsks) {
  EXPECT_EQ(cell_as({Kind::real}, "−12,34,567.5"), "-1234567.5");
  EXPECT_EQ(cell_as({Kind::real}, "45%"), "0.45");
  EXPECT_EQ(cell_as({Kind::integer}, "9007199254740993"), "9007199254740993");
  EXPECT_EQ(cell_as({Kind::integer}, "3.0"), "3");
  EXPECT_EQ(cell_as({Kind::string}, "007"), R"("007")");
  EXPECT_EQ(cell_as({Kind::boolean}, "Yes"), "true");
  EXPECT_EQ(cell_as({Kind::duration}, "1,5 min"), "90.0");
  EXPECT_EQ(cell_as({Kind::duration}, "36:00"), "129600.0");
  EXPECT_EQ(cell_as(type_of<Lining>(), "Concrete"), R"("concrete")");
  EXPECT_EQ(cell_as(type_of<std::vector<int>>(), "[1, 2]"), "[1,2]");
  EXPECT_EQ(cell_as(type_of<std::optional<int>>(), "NA", R"({"missing": ["NA"]})"), "null");
  EXPECT_EQ(cell_as({}, "2") + cell_as({}, "2.5") + cell_as({}, "TRUE") + cell_as({}, "2 m"),
            R"(22.5true"2 m")");
  for (const char* cell : {"nan", "inf", "-", "1.2.3", "12,34.5", "1 2", "0x10", "(5)", "5 apples", "--1"}) {
    EXPECT_ERROR(cell_as({Kind::real}, cell), "not a number") << cell;
  }
  EXPECT_ERROR(cell_as({Kind::real}, "1e999"), "range");
  EXPECT_ERROR(cell_as({Kind::integer}, "1.5"), "expected int");
  EXPECT_ERROR(cell_as({Kind::duration}, "5"), "no unit");
  EXPECT_ERROR(cell_as({Kind::real, "m"}, "5 kg"), "a mass is not a length");
}

TEST(Table, MissingCellsNeedARule) {
  const std::string content = "id,full_length\na\nb,-9999.0\n";
  EXPECT_ERROR(canals(content), "t.csv:2:2", "empty", "`missing`");
  EXPECT_EQ(canals(content, R"({"missing": ["skip", -9999]})"),
            R"([{"id":"a","full_length":-1.0},{"id":"b","full_length":-1.0}])");
  EXPECT_EQ(canals(content, R"({"missing": {"Full Length": ["zero", "−9999"]}})"),
            R"([{"id":"a","full_length":0.0},{"id":"b","full_length":0.0}])");
  EXPECT_ERROR(canals(content, R"({"missing": "hlod"})"), "did you mean `hold`");
}

TEST(Table, ListsOnlyTheFirstProblemsOfAColumn) {
  std::string content = "id,full_length\n";
  for (int row = 0; row < 1000; ++row) content += "a,?\n";
  const std::string report = test::error_of([&] { canals(content); });
  EXPECT_TRUE(test::mentions(report, {"row 11,", "further problems"}));
  EXPECT_FALSE(test::mentions(report, {"row 12,"}));
}

TEST(TableDates, AreReadInTheUsualSpellings) {
  for (const char* cell :
       {"2012-01-31", "2012/1/31", "2012. 1. 31.", "20120131", "31.01.2012", "1/31/2012", "1/31/12",
        "31-Jan-12", "\"Tuesday, January 31st, 2012\"", "2012 Jan 31", "2012년 1월 31일", "2012年1月31日",
        "2012-01-31T00:00:00.000Z", "2012-01-30 24:00", "1/31/2012 12:00 AM", "2012-01-31T09:00+09:00",
        "2012-01-30 19:00:00 -0500", "Tue Jan 31 00:00:00 2012"}) {
    EXPECT_EQ(dates_of(cell), "2012-01-31") << cell;
  }
  for (const char* cell : {"2012-01-31 18:30", "201201311830", "20120131T183000", "31 Jan 2012 6:30\u202fPM",
                           "2012-01-31 오후 6:30:00", "2012-01-31 6:30 p.m."}) {
    EXPECT_EQ(dates_of(cell), "2012-01-31T18:30:00") << cell;
  }
  EXPECT_EQ(dates_of("2012-02\nMar 2012\n04/2012"), "2012-02-01 2012-03-01 2012-04-01");
  for (const char* cell :
       {"2013-02-29", "2012-01-31 25:00", "2012-01-31 10:00 EST", "Jan 12", "Total", "0001-01-01",
        "2012-01-31 10:61", "2012", "2012-00-10", "99999999999999999999999"}) {
    EXPECT_ERROR(dates_of(cell), "t.csv:2:1", "not a date") << cell;
  }
}

TEST(TableDates, TakeTheirOrderFromTheRowsOrTheKey) {
  EXPECT_ERROR(dates_of("03/04/2012\n04/04/2012"), "ambiguous",
               R"("dmy" for 2012-04-03 or "mdy" for 2012-03-04)", "date_order");
  EXPECT_ERROR(dates_of("12-01-30\n12-01-31"), "ambiguous", "ymd");
  EXPECT_EQ(dates_of("03/04/2012", R"({"date_order": "mdy"})"), "2012-03-04");
  EXPECT_EQ(dates_of("12-01-30", R"({"date_order": "ymd"})"), "2012-01-30");
  EXPECT_EQ(dates_of("03/04/2012\n13/04/2012"), "2012-04-03 2012-04-13");
  EXPECT_EQ(dates_of("03.04.2012"), "2012-04-03");
  EXPECT_EQ(dates_of("01/01/2012\n01/01/2013"), "2012-01-01 2013-01-01");
  EXPECT_EQ(dates_of("01/01/12\n31/01/12"), "2012-01-01 2012-01-31");
  EXPECT_ERROR(dates_of("13/04/2012\n14/04/2012\n04/15/2012"), "row 4", "not a date in the order dmy");
}

TEST(Table, RefusesAMarkThatIsNotDeclared) {
  const std::string content = "id,full_length\n9999,-9999\nb,2\n";
  EXPECT_ERROR(canals(content), "t.csv:2:2", "-9999 looks like a mark");
  EXPECT_EQ(canals(content, R"({"missing": ["skip", -9999]})"), canals("id,full_length\n9999,-1\nb,2\n"));
}

TEST(Table, ComposesItsText) {
  const Table table = open_table("id,De\u0301bit\n\u1102\u1169\u11ab,1\n");
  EXPECT_EQ(table.text(0, 0), "\ub17c");
  EXPECT_EQ(table.find("D\u00c9BIT"), 1U);
}

}  // namespace
}  // namespace simweft
