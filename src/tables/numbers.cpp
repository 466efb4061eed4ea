#include "numbers.hpp"

#include <algorithm>
#include <array>

#include "simweft/core/text.hpp"

namespace simweft::tables {
namespace {

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::size_t move_digits(std::string_view& text, std::string& out) {
  const auto count = static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  out += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

void move_sign(std::string_view& text, std::string& out) {
  if (take(text, "-") || take(text, "−")) {
    out += '-';
  } else {
    take(text, "+");
  }
}

/// Moves the digits before the decimal mark, and returns whether any groups among them are well formed.
bool move_whole_part(std::string_view& text, char decimal, std::string& out) {
  const bool leading_zero = text.starts_with('0');
  const std::size_t first = move_digits(text, out);
  const std::string_view other_mark = decimal == '.' ? "," : decimal == ',' ? "." : " ";
  const std::array<std::string_view, 7> gaps{other_mark, " ", "'", "’", "\u00a0", "\u202f", "\u2009"};
  const auto* gap = std::ranges::find_if(gaps, [&](std::string_view g) { return text.starts_with(g); });
  if (gap == gaps.end()) return true;
  if (first == 0 || first > 3 || leading_zero) return false;
  std::size_t group = 0;
  // India groups by two above the thousands: 12,34,567.
  for (std::size_t before = 0; take(text, *gap); before = group) {
    group = move_digits(text, out);
    if (group != 3 && (group != 2 || before == 3 || first == 3)) return false;
  }
  return group == 3;
}

}  // namespace

std::optional<std::string> plain_number(std::string_view text, char decimal) {
  if (!text.empty() && std::ranges::all_of(text, is_digit)) return std::string(text);
  std::string plain;
  move_sign(text, plain);
  if (!move_whole_part(text, decimal, plain)) return std::nullopt;
  if (decimal != 0 && take(text, {&decimal, 1})) {
    plain += '.';
    move_digits(text, plain);
  }
  if (std::ranges::none_of(plain, is_digit)) return std::nullopt;
  if (take(text, "e") || take(text, "E")) {
    plain += 'e';
    move_sign(text, plain);
    if (move_digits(text, plain) == 0) return std::nullopt;
  }
  return text.empty() ? std::optional(std::move(plain)) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text, char decimal) {
  if (text.empty() || (text.front() >= 'A' && text.front() <= 'z')) return std::nullopt;
  // Most cells need no rewriting. Ending in a digit rules out "nan" and "inf".
  if (is_digit(text.back()) && (decimal == '.' || text.find('.') == std::string_view::npos)) {
    if (const auto number = read_exactly<double>(text)) return number;
  }
  if (!is_digit(text.back()) && text.back() != decimal) return std::nullopt;
  const auto plain = plain_number(text, decimal);
  return plain ? read_exactly<double>(*plain) : std::nullopt;
}

FittingMarks fitting_marks(std::string_view text) {
  if (std::ranges::none_of(text, [](char c) { return c == '.' || c == ','; })) return {};
  return {parse_number(text, '.').has_value(), parse_number(text, ',').has_value()};
}

}  // namespace simweft::tables
