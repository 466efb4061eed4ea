#include "comparisons.hpp"

#include <fmt/format.h>

namespace simweft::ode {
namespace {

/// The length of the operand at the start of a range, which ends where something binds more loosely than `+`.
template <class Iterator>
std::size_t operand_length(Iterator first, Iterator last, char open, char close) {
  Iterator at = first;
  for (int depth = 0; at != last; ++at) {
    depth += (*at == open ? 1 : 0) - (*at == close ? 1 : 0);
    if (depth < 0 || (depth == 0 && std::string_view("<>=!&|?:,").find(*at) != std::string_view::npos)) break;
  }
  return static_cast<std::size_t>(at - first);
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

}  // namespace simweft::ode
