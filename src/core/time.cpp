#include "simweft/core/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "simweft/core/error.hpp"
#include "simweft/core/text.hpp"

namespace simweft {
namespace {

struct TimeUnit {
  std::int64_t ns;
  /// The symbol first, then other spellings.
  std::array<std::string_view, 5> names;
};

constexpr std::int64_t second = 1'000'000'000;
constexpr std::array<TimeUnit, 8> time_units{
    {{604'800 * second, {"wk", "week", "weeks", "wks"}},
     {86'400 * second, {"d", "day", "days"}},
     {3'600 * second, {"h", "hour", "hours", "hr", "hrs"}},
     {60 * second, {"min", "minute", "minutes", "mins"}},
     {second, {"s", "second", "seconds", "sec", "secs"}},
     {1'000'000, {"ms", "millisecond", "milliseconds"}},
     {1'000, {"us", "microsecond", "microseconds", "\u00b5s", "\u03bcs"}},
     {1, {"ns", "nanosecond", "nanoseconds"}}}};

constexpr const char* too_long = "a time is past the limit of 292 years";
constexpr const char* duration_hint =
    R"(write a number and one of ns, us, ms, s, min, h, d, wk, as in "1.5 h")";

__extension__ using Wide = __int128;

/// digits * 10^exponent
struct Decimal {
  Wide digits = 0;
  long exponent = 0;
};

/// Takes an unsigned decimal number off the front of `text`.
bool take_decimal(std::string_view& text, Decimal& number) {
  constexpr Wide most_digits = Wide{1'000'000'000'000} * 1'000'000'000'000;
  bool any = false;
  bool fraction = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '.' && !fraction) {
      fraction = true;
    } else if (!is_digit(c)) {
      break;
    } else if (number.digits < most_digits / 10) {
      any = true;
      number.digits = number.digits * 10 + (c - '0');
      number.exponent -= fraction ? 1 : 0;
    } else if (c == '0') {
      number.exponent += fraction ? 0 : 1;
    } else {
      return false;
    }
  }
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(text.size() > 2 && text[1] == '+' && is_digit(text[2]) ? 2 : 1);
    int exponent = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
    if (error != std::errc{}) return false;
    number.exponent += exponent;
    text = {end, text.end()};
  }
  return any;
}

/// The months in a calendar unit, or 0 for any other.
int months_in(std::string_view unit) {
  constexpr auto years = std::to_array<std::string_view>({"y", "yr", "yrs", "year", "years", "a"});
  if (std::ranges::count(years, unit) > 0) return 12;
  return unit == "mo" || unit == "month" || unit == "months" ? 1 : 0;
}

double count_months(const Decimal& number, std::string_view unit) {
  const double digits = static_cast<double>(number.digits) * months_in(unit);
  const double scale = std::pow(10.0, static_cast<double>(std::abs(number.exponent)));
  return number.exponent < 0 ? digits / scale : digits * scale;
}

}  // namespace

void Duration::overflow() { throw Error(too_long); }

void Duration::unrepresentable(double ns) {
  if (std::isnan(ns)) throw Error("a time of NaN is not a number");
  throw Error(fmt::format("{}: {} s", too_long, ns / 1e9));
}

Duration parse_duration(std::string_view text) {
  std::string_view rest = trimmed(text);
  if (rest == "never") return never;
  const bool negative = rest.starts_with('-');
  if (negative || rest.starts_with('+')) rest.remove_prefix(1);
  Decimal number;
  if (!take_decimal(rest, number)) throw Error(in_quotes(text) + " is not a duration", duration_hint);
  rest = trimmed(rest);
  if (rest.empty()) {
    if (number.digits == 0) return {};
    throw Error("the duration " + in_quotes(text) + " has no unit", duration_hint);
  }
  const auto* unit = std::ranges::find_if(
      time_units, [&](const TimeUnit& candidate) { return std::ranges::count(candidate.names, rest) > 0; });
  if (months_in(rest) != 0) {
    constexpr double days_a_month = 365.2425 / 12;
    throw Error(in_quotes(text) + " has no fixed length, since months and years vary",
                fmt::format(R"(write it in days: "{:g} d" on average)",
                            std::round(count_months(number, rest) * days_a_month)));
  }
  if (unit == time_units.end()) throw Error(in_quotes(text) + " is not a duration", duration_hint);

  Wide ns = number.digits * unit->ns;
  for (; number.exponent < 0 && ns != 0; ++number.exponent, ns /= 10) {
    if (ns % 10 != 0) throw Error(in_quotes(text) + " is not a whole number of nanoseconds");
  }
  for (; number.exponent > 0 && ns != 0 && ns < never.ns(); --number.exponent) ns *= 10;
  if (ns >= never.ns()) throw Error(fmt::format("{}: {}", too_long, in_quotes(text)));
  return Duration::from_ns(static_cast<std::int64_t>(negative ? -ns : ns));
}

std::optional<std::chrono::months> parse_months(std::string_view text) {
  std::string_view rest = trimmed(text);
  Decimal number;
  if (!take_decimal(rest, number) || months_in(trimmed(rest)) == 0) return std::nullopt;
  const double count = count_months(number, trimmed(rest));
  if (count != std::floor(count)) return std::nullopt;
  if (count > 292 * 12) throw Error(fmt::format("{}: {}", too_long, in_quotes(text)));
  return std::chrono::months(static_cast<int>(count));
}

Duration calendar_span(Date start, std::chrono::months count) {
  const auto first = std::chrono::floor<std::chrono::days>(start);
  std::chrono::year_month_day last = std::chrono::year_month_day(first) + count;
  if (!last.ok()) last = last.year() / last.month() / std::chrono::last;
  return std::chrono::sys_days(last) - first;
}

std::string to_string(Duration span) {
  if (span.is_never()) return "never";
  const std::int64_t ns = span.ns();
  if (ns == 0) return "0 s";
  if (ns % second != 0 && ns / second != 0) {
    std::string text = fmt::format("{}.{:09}", ns / second, std::abs(ns % second));
    text.erase(text.find_last_not_of('0') + 1);
    return text + " s";
  }
  // Weeks are read, but days are easier to compare.
  const auto* unit = std::find_if(time_units.begin() + 1, time_units.end(),
                                  [&](const TimeUnit& u) { return ns % u.ns == 0; });
  return fmt::format("{} {}", ns / unit->ns, unit->names[0]);
}

std::string to_string(Tag tag) {
  if (tag.microstep == 0) return to_string(tag.time);
  return fmt::format("{}, microstep {}", to_string(tag.time), tag.microstep);
}

std::string to_string(Date date) {
  const auto day = std::chrono::floor<std::chrono::days>(date);
  const std::chrono::year_month_day ymd(day);
  std::string text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(ymd.year()),
                                 static_cast<unsigned>(ymd.month()), static_cast<unsigned>(ymd.day()));
  if (date == day) return text;
  const std::chrono::hh_mm_ss clock(date - day);
  text += fmt::format("T{:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                      clock.seconds().count());
  if (clock.subseconds().count() != 0) {
    text += fmt::format(".{:09}", clock.subseconds().count());
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

}  // namespace simweft
