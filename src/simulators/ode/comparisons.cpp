#include "comparisons.hpp"

#include <fmt/format.h>

#include <numbers>

namespace simweft::ode {
namespace {

/// The length of the operand at the start of a range, which ends where something binds more loosely than `+`.
template <class Iterator>
std::size_t operand_length(const Iterator& first, const Iterator& last, char open, char close) {
  Iterator at = first;
  for (int depth = 0; at != last; ++at) {
    depth += (*at == open ? 1 : 0) - (*at == close ? 1 : 0);
    if (depth < 0 || (depth == 0 && std::string_view("<>=!&|?:,").find(*at) != std::string_view::npos)) break;
  }
  return static_cast<std::size_t>(at - first);
}

/// The argument at the start of `text`.
std::string_view first_argument(std::string_view text) {
  std::size_t at = 0;
  for (int depth = 0; at < text.size() && (depth > 0 || (text[at] != ',' && text[at] != ')')); ++at)
    depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
  return text.substr(0, at);
}

}  // namespace

std::vector<Comparison> comparisons_in(std::string_view text) {
  std::vector<Comparison> found;
  for (std::size_t at = text.find_first_of("<>=!"); at != std::string_view::npos;) {
    const std::string_view sign = text.substr(at, text.substr(at + 1).starts_with('=') ? 2 : 1);
    std::string_view left = text.substr(0, at);
    std::string_view right = text.substr(at + sign.size());
    left.remove_prefix(left.size() - operand_length(left.rbegin(), left.rend(), ')', '('));
    right = right.substr(0, operand_length(right.begin(), right.end(), '(', ')'));
    if (sign == "<" || sign == ">=") std::swap(left, right);
    found.push_back({fmt::format("({}) - ({})", left, right), sign == "==" || sign == "!="});
    at = text.find_first_of("<>=!", at + sign.size());
  }
  return found;
}

std::vector<std::string> jumps_in(std::string_view text) {
  // The equations may have a `pi` of their own.
  constexpr double pi = std::numbers::pi;
  std::vector<std::string> found;
  for (std::size_t at = text.find('('); at != std::string_view::npos; at = text.find('(', at + 1)) {
    const std::string_view before = text.substr(0, at);
    const std::string_view a = first_argument(text.substr(at + 1));
    if (before.ends_with("mod"))
      found.push_back(
          fmt::format("sin({} * ({}) / ({}))", pi, a, first_argument(text.substr(at + a.size() + 2))));
    if (before.ends_with("sign")) found.emplace_back(a);
    if (before.ends_with("floor") || before.ends_with("ceil"))
      found.push_back(fmt::format("sin({} * ({}))", pi, a));
    if (before.ends_with("round") || before.ends_with("rint"))
      found.push_back(fmt::format("cos({} * ({}))", pi, a));
  }
  return found;
}

}  // namespace simweft::ode
