#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace simweft::ode {

struct Comparison {
  /// An expression that is above zero on one side of the comparison's boundary, and on the other is not.
  std::string guard;
  /// It is `==` or `!=`.
  bool is_equality = false;
};

/// Every comparison in a well-formed expression, at any depth.
std::vector<Comparison> comparisons_in(std::string_view text);

/// For each `mod`, `sign` and rounding in a well-formed expression, a smooth one that changes its sign at the
/// jumps.
std::vector<std::string> jumps_in(std::string_view text);

}  // namespace simweft::ode
