#include "simweft/core/units.hpp"

#include <cmath>
#include <numbers>
#include <thread>
#include <vector>

#include "support/errors.hpp"

namespace simweft {
namespace {

struct UnitCase {
  double number;
  const char* from;
  const char* to;
  double result;
};

TEST(Units, DecimalFactorsAreExact) {
  const UnitCase cases[] = {{7.8, "km", "m", 7800},  {7800, "m", "km", 7.8},    {3, "mm", "m", 0.003},
                            {36, "km/h", "m/s", 10}, {1, "nmi", "m", 1852},     {1, "NM", "m", 1852},
                            {1, "ha", "m2", 10'000}, {1, "m³", "L", 1000},      {1, "m3/s", "m^3/d", 86400},
                            {50, "%", "1", 0.5},     {0, "degC", "K", 273.15},  {1, "kWh", "MJ", 3.6},
                            {1, "kB", "bit", 8000},  {0, "dBW", "dBm", 30},     {1, "in", "mm", 25.4},
                            {1, "ML", "m3", 1000},   {2, "mm/day", "mm/d", 2},  {1, "t", "kg", 1000},
                            {1, "hPa", "mbar", 1},   {1, "Mbps", "bit/s", 1e6}, {1, "kbps", "bps", 1000},
                            {1, "hrs", "mins", 60},  {1, "MHz", "1/s", 1e6},    {1, "cc", "mL", 1},
                            {1, "KiB", "B", 1024},   {1, "TB", "GB", 1000},     {1, "KB", "B", 1000},
                            {1, "℃", "°C", 1},       {1, "㎜", "mm", 1},        {1, "㎥/s", "m3/s", 1},
                            {1, "\u03bcm", "um", 1}, {1, "Wh", "J", 3600}};
  for (const auto& [number, from, to, result] : cases) {
    EXPECT_EQ(test::error_of([&] { EXPECT_EQ(unit_conversion(from, to)(number), result) << from; }),
              "(no error)");
  }
}

TEST(Units, MeanWhatEngineersMean) {
  const UnitCase cases[] = {{1, "kn", "km/h", 1.852},
                            {1, "kt", "km/h", 1.852},
                            {1, "kts", "km/h", 1.852},
                            {1, "mph", "km/h", 1.609344},
                            {212, "degF", "degC", 100},
                            {212, "°F", "°C", 100},
                            {1, "cfs", "m3/s", 0.028316846592},
                            {180, "deg", "rad", std::numbers::pi},
                            {60, "rpm", "deg/s", 360},
                            {1, "degC/h", "K/h", 1},

                            {1, "ft", "m", 0.3048},
                            {1, "Nm", "N.m", 1},
                            {1, "mAh", "C", 3.6},
                            {1, "°/s", "deg/s", 1},
                            {1, "arcmin", "deg", 1.0 / 60}};
  for (const auto& [number, from, to, result] : cases) {
    EXPECT_EQ(test::error_of([&] { EXPECT_NEAR(unit_conversion(from, to)(number), result, 1e-12) << from; }),
              "(no error)");
  }
  EXPECT_TRUE(unit_conversion(unit_times_seconds("m3/s"), "m3").is_identity());
}

TEST(Units, DifferentDimensionsAreNamed) {
  EXPECT_ERROR(unit_conversion("m/s", "mm"), "a speed is not a length");
  EXPECT_ERROR(unit_conversion("km", "W"), "a length is not a power");
  EXPECT_ERROR(unit_conversion("Hz", "rad/s"), "a frequency is not an angular speed");
  EXPECT_ERROR(unit_conversion("s", "Hz"), "a time is not a frequency");
  EXPECT_ERROR(unit_conversion("dBm", "W"), "is not a power");
  EXPECT_ERROR(unit_conversion("USD", "EUR"), "is not");
}

TEST(Units, UnknownOnesAreRefused) {
  for (const char* unit : {"", "furlongs per", "m/", "blorp", "0", "m 0", "-1 m"}) {
    EXPECT_ERROR(check_unit(unit), "unknown unit") << unit;
  }
}

TEST(Units, AmountsSplitIntoNumberAndUnit) {
  EXPECT_EQ(parse_amount("2e6 m3").number, 2e6);
  EXPECT_EQ(parse_amount(" +5km ").unit, "km");
  EXPECT_EQ(parse_amount("16/h").unit, "1/h");
  EXPECT_EQ(parse_amount("16 1/h").unit, "1/h");
  EXPECT_EQ(parse_amount("3").unit, "");
  for (const char* text : {"", "km", "1 000 m", "1,5 m", "nan m", "inf", "1e999 m", "1.2.3", "+-1 m"}) {
    EXPECT_ERROR(parse_amount(text), "not a number with a unit") << text;
  }
  // UDUNITS would read these as products.
  for (const char* text : {"1 h 30 min", "5 ft 3 in"}) EXPECT_ERROR(parse_amount(text), "unit") << text;
}

TEST(Units, ConvertOnManyThreads) {
  std::vector<std::jthread> threads;
  for (int power = 2; power < 6; ++power) {
    threads.emplace_back([power] {
      const std::string suffix = std::to_string(power);
      EXPECT_EQ(unit_conversion("km" + suffix, "m" + suffix)(1), std::pow(1000, power));
    });
  }
}

TEST(Units, AnAmountInDecibelsIsAPower) {
  EXPECT_EQ(convert_amount(20, "dBm", "W"), 0.1);
  EXPECT_EQ(convert_amount(30, "dBW", "kW"), 1);
  EXPECT_EQ(convert_amount(1, "W", "dBm"), 30);
  EXPECT_ERROR(convert_amount(0, "W", "dBm"), "above zero");
  EXPECT_ERROR(convert_amount(3, "dB", "W"), "a gain is not a power");
  EXPECT_ERROR(unit_conversion("dBm", "W"), "10^(x / 10 - 3)");
}

TEST(Units, ASlipInLetterCaseIsNamed) {
  EXPECT_ERROR(unit_conversion("S", "min"), "did you mean `s`");
  EXPECT_ERROR(unit_conversion("F", "degC"), "written degF");
  EXPECT_ERROR(check_unit("Mm/d"), "mm for millimetres");
  EXPECT_ERROR(parse_amount("2 Mm3"), "hm3");
}

}  // namespace
}  // namespace simweft
