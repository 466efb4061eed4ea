#include "periods.hpp"

#include <fmt/format.h>

namespace simweft::results {
namespace {

using std::chrono::days;
using std::chrono::sys_days;
using std::chrono::year_month_day;

constexpr std::int64_t day_ns = std::chrono::nanoseconds(days(1)).count();

std::chrono::year_month month_of(sys_days day) {
  const year_month_day date(day);
  return date.year() / date.month();
}

}  // namespace

Periods::Periods(PeriodRule rule, Date start)
    : rule_(rule),
      start_day_(std::chrono::floor<days>(start)),
      time_of_day_(start - start_day_),
      origin_(start_day_) {
  if (rule.days == 7) origin_ -= std::chrono::weekday(start_day_) - std::chrono::Monday;
  if (rule.months > 0) {
    const std::chrono::year_month month = month_of(start_day_);
    origin_ = (month - (month.month() - std::chrono::month(rule.first_month)) % rule.months) / 1;
  }
}

std::int64_t Periods::index(Time time) const {
  if (!rule_.needs_date()) return rule_.given() ? time.ns() / rule_.span.ns() : 0;
  const sys_days day =
      start_day_ + days(time.ns() / day_ns + (time.ns() % day_ns + time_of_day_.ns()) / day_ns);
  return rule_.months > 0 ? (month_of(day) - month_of(origin_)).count() / rule_.months
                          : (day - origin_).count() / rule_.days;
}

sys_days Periods::first_day_of(std::int64_t index) const {
  if (rule_.months == 0) return origin_ + days(index * rule_.days);
  return (month_of(origin_) + std::chrono::months(index * rule_.months)) / 1;
}

Time Periods::begin(std::int64_t index) const {
  if (!rule_.given()) return index == 0 ? Time{} : never;
  const bool dated = rule_.needs_date();
  const std::int64_t count = dated ? (first_day_of(index) - start_day_).count() : index;
  std::int64_t ns = 0;
  if (__builtin_mul_overflow(count, dated ? day_ns : rule_.span.ns(), &ns)) return never;
  return Time::from_ns(dated ? ns - time_of_day_.ns() : ns);
}

std::string Periods::label(std::int64_t index) const {
  if (!rule_.needs_date()) return to_string(begin(index));
  const year_month_day date(first_day_of(index));
  std::string text = fmt::format("{:04}", static_cast<int>(date.year()));
  if (rule_.months != 12 || rule_.first_month != 1)
    text += fmt::format("-{:02}", static_cast<unsigned>(date.month()));
  if (rule_.days > 0) text += fmt::format("-{:02}", static_cast<unsigned>(date.day()));
  return text;
}

}  // namespace simweft::results
