#include "dates.hpp"

#include <algorithm>
#include <cctype>

#include "simweft/core/text.hpp"

namespace simweft::tables {
namespace {

constexpr auto month_names =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                     "september", "october", "november", "december"});
constexpr auto weekday_names = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
constexpr auto year_words = std::to_array<std::string_view>({"년", "年"});
/// Words that add nothing to the numbers around them.
constexpr auto filler_words = std::to_array<std::string_view>(
    {"t", "z", "utc", "gmt", "st", "nd", "rd", "th", "of", "at", "월", "일", "月", "日"});

bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalpha(byte) != 0 || byte >= 0x80;
}

/// The position from 1 of the name that `word` spells or shortens, or 0.
std::int64_t position_of(std::span<const std::string_view> names, std::string_view word) {
  const auto found =
      std::ranges::find_if(names, [&](std::string_view name) { return name.starts_with(word); });
  return word.size() < 3 || found == names.end() ? 0 : found - names.begin() + 1;
}

/// Takes the two digits of a minute or a second.
std::optional<int> take_sixtieths(std::string_view& text) {
  if (text.size() < 2 || !is_digit(text[0]) || text[0] > '5' || !is_digit(text[1])) return std::nullopt;
  const int count = (text[0] - '0') * 10 + (text[1] - '0');
  text.remove_prefix(2);
  return count;
}

/// Takes "6:30", "06:30:15" or "06:30:15.25".
std::optional<Duration> take_clock_span(std::string_view& text) {
  constexpr std::size_t most_hour_digits = 6;
  const auto digits = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  if (digits == 0 || digits > most_hour_digits || !text.substr(digits).starts_with(':')) return std::nullopt;
  std::int64_t hours = 0;
  for (const char c : text.substr(0, digits)) hours = hours * 10 + (c - '0');
  text.remove_prefix(digits + 1);
  const auto minutes = take_sixtieths(text);
  if (!minutes) return std::nullopt;
  Duration span = Duration(1h) * hours + Duration(1min) * *minutes;
  if (!text.starts_with(':')) return span;
  text.remove_prefix(1);
  const auto whole_seconds = take_sixtieths(text);
  if (!whole_seconds) return std::nullopt;
  span += Duration(1s) * *whole_seconds;
  if (text.size() < 2 || (text[0] != '.' && text[0] != ',') || !is_digit(text[1])) return span;
  text.remove_prefix(1);
  for (std::int64_t ns = 100'000'000; !text.empty() && is_digit(text[0]); text.remove_prefix(1), ns /= 10) {
    span += Duration::from_ns(ns * (text[0] - '0'));
  }
  return span;
}

/// 630 as four digits is 06:30, and 63015 as six is 06:30:15.
std::optional<Duration> compact_clock(std::int64_t value, std::size_t digits) {
  if (digits != 2 && digits != 4 && digits != 6) return std::nullopt;
  for (; digits < 6; digits += 2) value *= 100;
  if (value / 100 % 100 > 59 || value % 100 > 59) return std::nullopt;
  return Duration(1h) * (value / 10'000) + Duration(1min) * (value / 100 % 100) +
         Duration(1s) * (value % 100);
}

}  // namespace

std::optional<Duration> parse_clock_span(std::string_view text) {
  const auto span = take_clock_span(text);
  return text.empty() ? span : std::nullopt;
}

WrittenDate::WrittenDate(std::string_view text) {
  while (readable_ && !text.empty()) {
    const char c = text.front();
    if (is_digit(c)) {
      readable_ = take_field(text);
    } else if (clock_ && (c == '+' || c == '-')) {
      readable_ = take_zone(text);
    } else if (text.starts_with("\u00a0") || text.starts_with("\u202f")) {
      text.remove_prefix(c == '\xc2' ? 2 : 3);
    } else if (is_letter(c)) {
      readable_ = take_word(text);
    } else {
      readable_ = c == '-' || c == '/' || c == ' ' || c == '.' || c == ',' || c == '_';
      dotted_ = dotted_ || (c == '.' && count_ == 1);
      text.remove_prefix(1);
    }
  }
  year_first_ = year_first_ || numbers_[0].digits == 4;
}

WrittenDate::Number WrittenDate::take_number(std::string_view& text) {
  constexpr std::size_t most_digits = 18;
  Number number;
  for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1)) {
    if (++number.digits <= most_digits) number.value = number.value * 10 + (text.front() - '0');
  }
  return number;
}

bool WrittenDate::take_field(std::string_view& text) {
  std::string_view rest = text;
  const Number number = take_number(rest);
  if (rest.starts_with(':')) return take_clock(text);
  text = rest;
  if (count_ + (named_month_ != 0 ? 1 : 0) >= numbers_.size()) {
    if (clock_) return false;
    clock_ = compact_clock(number.value, number.digits == 1 ? 2 : number.digits);
    return clock_.has_value();
  }
  if (count_ == 0 && number.digits >= 8) return spread_compact(number);
  numbers_[count_++] = number;
  return true;
}

/// Reads 20120101, and 201201010630 with its time of day.
bool WrittenDate::spread_compact(Number number) {
  constexpr std::size_t date_digits = 8;
  if (number.digits > date_digits) {
    if (number.digits > date_digits + 6) return false;
    std::int64_t scale = 1;
    for (std::size_t i = date_digits; i < number.digits; ++i) scale *= 10;
    clock_ = compact_clock(number.value % scale, number.digits - date_digits);
    if (!clock_) return false;
    number.value /= scale;
  }
  numbers_ = {{{number.value / 10'000, 4}, {number.value / 100 % 100, 2}, {number.value % 100, 2}}};
  count_ = numbers_.size();
  return true;
}

bool WrittenDate::take_clock(std::string_view& text) {
  if (clock_) return false;
  clock_ = take_clock_span(text);
  return clock_.has_value();
}

bool WrittenDate::take_zone(std::string_view& text) {
  const bool west = text.front() == '-';
  text.remove_prefix(1);
  std::string_view rest = text;
  const Number number = take_number(rest);
  const bool has_colon = rest.starts_with(':');
  const auto offset =
      has_colon ? take_clock_span(text) : compact_clock(number.value, number.digits == 1 ? 2 : number.digits);
  if (!has_colon) text = rest;
  if (!offset || *offset > 18h) return false;
  zone_ = west ? Duration{} - *offset : *offset;
  return true;
}

bool WrittenDate::take_word(std::string_view& text) {
  std::string word;
  for (; !text.empty() && is_letter(text.front()); text.remove_prefix(1)) {
    word += static_cast<char>(std::tolower(static_cast<unsigned char>(text.front())));
  }
  if ((word == "a" || word == "p") && text.starts_with(".m")) {
    text.remove_prefix(2);
    word += 'm';
  }
  if (std::ranges::count(filler_words, word) > 0) return true;
  if (std::ranges::count(year_words, word) > 0) {
    year_first_ = true;
    return count_ == 1;
  }
  if (word == "am" || word == "pm" || word == "오전" || word == "오후") {
    afternoon_ = word == "pm" || word == "오후";
    return true;
  }
  if (position_of(weekday_names, word) != 0) return true;
  if (named_month_ != 0) return false;
  named_month_ = position_of(month_names, word);
  return named_month_ != 0;
}

bool WrittenDate::needs_order() const {
  return readable_ && named_month_ == 0 && count_ == 3 && !year_first_;
}

std::optional<Date> WrittenDate::in_order(DateOrder order) const {
  if (!readable_ || count_ + (named_month_ != 0 ? 1 : 0) < 2) return std::nullopt;
  const bool year_first =
      year_first_ || (order == DateOrder::ymd && (needs_order() || numbers_[count_ - 1].digits != 4));
  const Number year = numbers_[year_first ? 0 : count_ - 1];
  const std::span others(numbers_.data() + (year_first ? 1 : 0), count_ - 1);
  std::int64_t month = named_month_;
  std::int64_t day = 1;
  if (others.size() == 2) {
    if (month != 0) return std::nullopt;
    const bool day_first = !year_first && order == DateOrder::dmy;
    month = others[day_first ? 1 : 0].value;
    day = others[day_first ? 0 : 1].value;
  } else if (others.size() == 1) {
    (month == 0 ? month : day) = others[0].value;
  }
  // "Jan 12" may lack its year as well as its day, and 2012.10 is a number.
  const bool has_day = count_ + (named_month_ != 0 ? 1 : 0) == 3;
  if (year.digits != 4 && (year.digits != 2 || !has_day)) return std::nullopt;
  if (!has_day && dotted_ && year_first) return std::nullopt;
  const std::int64_t full_year = year.digits == 4 ? year.value : year.value + (year.value < 69 ? 2000 : 1900);
  if (full_year < 1678 || full_year > 2261 || month > 12 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date =
      std::chrono::year(static_cast<int>(full_year)) / static_cast<int>(month) / static_cast<int>(day);
  Duration clock = clock_.value_or(Duration{});
  if (!date.ok() || clock > 24h || (afternoon_ && (!clock_ || clock >= 13h))) return std::nullopt;
  if (afternoon_ && (clock >= 12h) != *afternoon_) clock += *afternoon_ ? 12h : -12h;
  return std::chrono::sys_days(date) + std::chrono::nanoseconds((clock - zone_).ns());
}

}  // namespace simweft::tables
