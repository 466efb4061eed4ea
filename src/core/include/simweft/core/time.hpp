#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace simweft {

using namespace std::chrono_literals;

/// A span of simulated time in whole nanoseconds, or `never`. Arithmetic that overflows throws an Error.
class Duration {
 public:
  constexpr Duration() = default;

  /// Lets `9min` and `0.5s` stand for a Duration. A fraction is rounded to the nearest nanosecond.
  template <class Rep, class Period>
  constexpr Duration(std::chrono::duration<Rep, Period> span) {
    using Scale = std::ratio_divide<Period, std::nano>;
    if constexpr (std::is_integral_v<Rep> && Scale::den == 1) {
      if (__builtin_mul_overflow(span.count(), Scale::num, &ns_) || ns_ == never_ns) overflow();
    } else {
      *this = rounded(static_cast<double>(span.count()) * Scale::num / Scale::den);
    }
  }

  static constexpr Duration from_ns(std::int64_t ns) {
    Duration span;
    span.ns_ = ns;
    return span;
  }

  /// The nearest whole count. Infinity is `never`; NaN, or a count past the range, is an Error.
  static constexpr Duration rounded(double ns) {
    if (ns > -9.223372036854775e18 && ns < 9.223372036854775e18) [[likely]] {
      const auto whole = static_cast<std::int64_t>(ns);
      const double rest = ns - static_cast<double>(whole);
      return from_ns(whole + (rest >= 0.5 ? 1 : 0) - (rest <= -0.5 ? 1 : 0));
    }
    if (ns != std::numeric_limits<double>::infinity()) unrepresentable(ns);
    return from_ns(never_ns);
  }

  constexpr std::int64_t ns() const { return ns_; }
  constexpr bool is_never() const { return ns_ == never_ns; }
  /// Infinity for `never`.
  constexpr double seconds() const {
    return is_never() ? std::numeric_limits<double>::infinity() : static_cast<double>(ns_) / 1e9;
  }

  friend constexpr auto operator<=>(Duration, Duration) = default;

  friend constexpr Duration operator+(Duration a, Duration b) {
    if (a.is_never() || b.is_never()) return from_ns(never_ns);
    if (__builtin_add_overflow(a.ns_, b.ns_, &a.ns_) || a.is_never()) overflow();
    return a;
  }
  friend constexpr Duration operator-(Duration a, Duration b) {
    if (a.is_never()) return a;
    if (b.is_never() || __builtin_sub_overflow(a.ns_, b.ns_, &a.ns_) || a.is_never()) overflow();
    return a;
  }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  friend constexpr Duration operator*(Duration a, Number factor) {
    if (a.is_never()) return a;
    if constexpr (std::is_integral_v<Number>) {
      if (__builtin_mul_overflow(a.ns_, factor, &a.ns_) || a.is_never()) overflow();
      return a;
    } else {
      return rounded(static_cast<double>(a.ns_) * factor);
    }
  }
  friend constexpr Duration operator/(Duration a, double divisor) {
    return a.is_never() ? a : rounded(static_cast<double>(a.ns_) / divisor);
  }
  constexpr Duration& operator+=(Duration other) { return *this = *this + other; }
  constexpr Duration& operator-=(Duration other) { return *this = *this - other; }

 private:
  static constexpr std::int64_t never_ns = std::numeric_limits<std::int64_t>::max();
  [[noreturn]] static void overflow();
  [[noreturn]] static void unrepresentable(double ns);

  std::int64_t ns_ = 0;
};

/// A point in simulated time is the span since the run's start.
using Time = Duration;

/// Later than every time. A model that only waits for input gives it as its time advance.
inline constexpr Duration never = Duration::from_ns(std::numeric_limits<std::int64_t>::max());

constexpr Duration seconds(double count) { return Duration::rounded(count * 1e9); }

/// Orders everything that happens in a run. The microstep counts the steps that share one time.
struct Tag {
  Time time;
  std::uint64_t microstep = 0;

  friend constexpr auto operator<=>(const Tag&, const Tag&) = default;

  /// The tag of an event that is scheduled `advance` after this one.
  constexpr Tag after(Duration advance) const {
    return advance == Duration{} && !time.is_never() ? Tag{time, microstep + 1} : Tag{time + advance, 0};
  }
};

inline constexpr Tag never_tag{never, 0};

/// A date and time of day in UTC, between the years 1678 and 2261.
using Date = std::chrono::sys_time<std::chrono::nanoseconds>;

/// Reads "0.1 s", "5min", "1e3 ms" or "never" as an exact decimal, in ns, us, ms, s, min, h, d or wk (or
/// their names in full). Throws an Error for anything else, and for a fraction of a nanosecond.
Duration parse_duration(std::string_view text);

/// Reads "30 years", "1.5 y" or "6 months", if `text` is a whole number of calendar months.
std::optional<std::chrono::months> parse_months(std::string_view text);
/// The span from `start` to the same day and time so many months later, or to the last day of a shorter
/// month.
Duration calendar_span(Date start, std::chrono::months count);

/// Exact, in the largest unit up to days that leaves a whole number: "90 min", "1.5 s". parse_duration reads
/// it back.
std::string to_string(Duration span);
/// "5 s", or "5 s, microstep 2".
std::string to_string(Tag tag);
/// ISO 8601: "2012-01-01", or "2012-01-01T06:30:00" when it is not midnight.
std::string to_string(Date date);

}  // namespace simweft
