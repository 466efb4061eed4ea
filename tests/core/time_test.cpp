#include "simweft/core/time.hpp"

#include "simweft/core/random.hpp"
#include "support/errors.hpp"

namespace simweft {
namespace {

TEST(Duration, IsReadAsAnExactDecimal) {
  const std::pair<const char*, std::int64_t> cases[] = {{"0.1 s", 100'000'000},
                                                        {"5min", 300'000'000'000},
                                                        {" 1e3 ms ", 1'000'000'000},
                                                        {"1.5 hours", 5'400'000'000'000},
                                                        {"-2 us", -2000},
                                                        {"2 µs", 2000},
                                                        {"2 \u03bcs", 2000},
                                                        {"2\u00a0s", 2'000'000'000},
                                                        {"0", 0},
                                                        {".5e+1 ns", 5},
                                                        {"1.000000000000000000000000000000 s", 1'000'000'000},
                                                        {"9223372036.854775806 s", never.ns() - 1}};
  for (const auto& [text, ns] : cases) EXPECT_EQ(parse_duration(text).ns(), ns) << text;
  EXPECT_EQ(parse_duration("never"), never);
}

TEST(Duration, RefusesWhatItCannotHold) {
  EXPECT_ERROR(parse_duration("0.1 ns"), "whole number of nanoseconds");
  EXPECT_ERROR(parse_duration("5"), "no unit");
  EXPECT_ERROR(parse_duration("1e30 d"), "292 years");
  EXPECT_ERROR(parse_duration("9223372036.854775807 s"), "292 years");
  for (const char* text : {"", "s", "1 m", "1,5 s", "1 h 30 min", "1e s", "--1 s", "1e+-3 s", "nan s"}) {
    EXPECT_ERROR(parse_duration(text), "not a duration") << text;
  }
}

TEST(Duration, PrintsWhatReadsBack) {
  EXPECT_EQ(to_string(Duration(90min)), "90 min");
  EXPECT_EQ(to_string(Duration(-1500ms)), "-1.5 s");
  EXPECT_EQ(to_string(Tag{5s, 2}), "5 s, microstep 2");
  Random random(1, 0);
  for (int i = 0; i < 2000; ++i) {
    const Duration span = Duration::from_ns(static_cast<std::int64_t>(random.bits()) >> random.below(64));
    EXPECT_EQ(parse_duration(to_string(span)), span);
  }
}

TEST(Duration, NeverOverflowsSilently) {
  const Duration last = Duration::from_ns(never.ns() - 1);
  EXPECT_ERROR(last + 1ns, "292 years");
  EXPECT_ERROR(last + 2ns, "292 years");
  EXPECT_ERROR(last * 2, "292 years");
  EXPECT_ERROR(last * 1.5, "292 years");
  EXPECT_ERROR(Duration(1s) - never, "292 years");
  EXPECT_ERROR(seconds(std::nan("")), "NaN");
  EXPECT_EQ(never + 1s, never);
  EXPECT_EQ(seconds(HUGE_VAL), never);
}

TEST(Duration, RoundsToTheNearestNanosecond) {
  EXPECT_EQ(seconds(0.3), Duration(300ms));
  EXPECT_EQ(Duration(0.1s) * 3, Duration(300ms));
  EXPECT_EQ(Duration::rounded(-1.5).ns(), -2);
  EXPECT_EQ(Duration::rounded(0.49999999999999994).ns(), 0);
}

TEST(Tag, AdvancesByMicrostepOrTime) {
  EXPECT_EQ((Tag{1s, 3}).after({}), (Tag{1s, 4}));
  EXPECT_EQ((Tag{1s, 3}).after(1ns), (Tag{1'000'000'001ns, 0}));
  EXPECT_EQ((Tag{1s, 3}).after(never), never_tag);
  EXPECT_EQ(never_tag.after({}), never_tag);
}

TEST(Date, PrintsAsIso8601) {
  EXPECT_EQ(to_string(Date(1'325'376'000s)), "2012-01-01");
  EXPECT_EQ(to_string(Date(-500ms)), "1969-12-31T23:59:59.5");
}

TEST(Duration, ReadsWeeksButNeedsADateForMonths) {
  EXPECT_EQ(to_string(parse_duration("2 weeks")), "14 d");
  EXPECT_ERROR(parse_duration("30 years"), "no fixed length", "\"10957 d\"");
  EXPECT_EQ(parse_months("1.5 y"), std::chrono::months(18));
  EXPECT_EQ(parse_months("0.5 months"), std::nullopt);
  EXPECT_EQ(parse_months("3 d"), std::nullopt);
  EXPECT_ERROR(parse_months("1e9 years"), "292 years");
  const Date leap_day = std::chrono::sys_days(2012y / 2 / 29) + 6h;
  EXPECT_EQ(to_string(calendar_span(leap_day, std::chrono::months(12))), "365 d");
}

}  // namespace
}  // namespace simweft
