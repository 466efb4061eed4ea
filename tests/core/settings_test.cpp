#include "support/settings.hpp"

#include "simweft/core/text.hpp"
#include "support/errors.hpp"

namespace simweft {
namespace {

TEST(Section, ReadsValuesInTheUnitAsked) {
  const Setting table = test::settings(R"({"size": "2 km", "bare": 3, "wait": "5 min", "share": "5 %",
                                           "order": "lifo", "names": "a", "count": "1e3",
                                           "id": "9007199254740993"})");
  Problems problems;
  Section section(table, problems);
  EXPECT_EQ(section.number("size", "m"), 2000);
  EXPECT_EQ(section.number("bare", "m"), 3);
  EXPECT_EQ(section.number("share"), 0.05);
  EXPECT_EQ(section.period("wait"), Duration(5min));
  EXPECT_EQ(section.choice("order", {"fifo", "lifo"}), 1U);
  EXPECT_EQ(section.texts("names"), std::vector<std::string>{"a"});
  EXPECT_EQ(section.integer("count", 0), 1000);
  EXPECT_EQ(section.integer("id", 0), 9007199254740993);
  EXPECT_EQ(section.text("absent"), std::nullopt);
  section.finish();
  EXPECT_NO_THROW(problems.throw_if_any());
}

TEST(Section, ReportsAllProblemsAtOnce) {
  const Setting table = test::settings(R"({"size": "2 kW", "step": "0 s", "wait": 5, "delay": "-1 s",
                                           "order": "lifp", "unti": "m", "count": 1.5})");
  Problems problems;
  Section section(table, problems);
  section.number("size", "m");
  section.period("step");
  section.duration("wait");
  section.duration("delay");
  section.choice("order", {"fifo", "lifo"});
  section.integer("count", 0);
  section.text("unit");
  section.text("file", Section::Need::required);
  section.finish();
  EXPECT_ERROR(problems.throw_if_any(), "scenario.toml:1:1: ", "`size`: a power is not a length",
               "`step` must be above zero", "has no unit", "`delay` must not be negative",
               "did you mean `lifo`", "`count`: expected int", "unknown key `unti`", "did you mean `unit`",
               "`file` is missing");
}

TEST(Problems, AreSortedAndListedOnce) {
  Problems problems;
  problems.add({"a", 10}, "later");
  problems.attempt({"a", 2, 3}, [] { throw Error("first", "mend it"); });
  problems.add({"a", 10}, "later");
  EXPECT_EQ(test::error_of([&] { problems.throw_if_any(); }), "a:2:3: first\n  hint: mend it\na:10: later");
  EXPECT_THROW(problems.attempt({}, [] { throw Interrupted(); }), Interrupted);
}

TEST(Text, IsQuotedSafely) {
  EXPECT_EQ(in_quotes("비\x1b\n"), R"("비\x1b\n")");
  EXPECT_EQ(in_quotes("a\xff"), R"("a\xff")");
  EXPECT_EQ(in_quotes("\xed\x95z\xc3"), R"("\xed\x95z\xc3")");
  EXPECT_TRUE(in_quotes(std::string(1000, 'a')).ends_with("a\"…"));
}

TEST(Text, NamesHaveOnePlainSpelling) {
  EXPECT_EQ(plain_name("\u00a0 Max \t Temp "), "max_temp");
  EXPECT_EQ(plain_name("ОСАДКИ Été"), "осадки_été");
  EXPECT_EQ(plain_name("강우\xff"), "강우\xff");
}

}  // namespace
}  // namespace simweft
