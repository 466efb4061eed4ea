#include "simweft/tables/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace simweft {
namespace {

/// What weather services, loggers, GIS programs and netCDF write for a gap, in rising order.
constexpr auto usual_marks = std::to_array<double>(
    {-3.4028235e38, -3.40282e38, -1e30,  -1e20, -999999, -99999,     -32768,     -32767,      -9999.99,
     -9999.9,       -9999,       -8888,  -7777, -6999,   -999.99,    -999.9,     -999,        -99.99,
     -99.9,         -99,         -9.99,  99.99, 999,     999.9,      999.99,     9999,        9999.9,
     32767,         99999,       999999, 1e20,  1e30,    9.96921e36, 3.40282e38, 3.4028235e38});

bool is_usual_mark(double number) {
  // A mark may have been through a 32-bit float, which makes -99.900002 of -99.9.
  const double slack = 1e-7 * std::abs(number);
  const auto* mark = std::ranges::lower_bound(usual_marks, number - slack);
  return mark != usual_marks.end() && *mark <= number + slack;
}

}  // namespace

void MarkSurvey::add(double number) {
  double& reach = reach_[number < 0 ? 1 : 0];
  if (std::abs(number) > reach && !is_usual_mark(number)) reach = std::abs(number);
}

bool MarkSurvey::suspects(double number) const {
  constexpr double near = 0.8;
  return reach_[number < 0 ? 1 : 0] < near * std::abs(number) && is_usual_mark(number);
}

Error suspected_mark(double number) {
  return Error(fmt::format("{} looks like a mark for a missing value", number),
               fmt::format(R"(if it is one, list it after a rule: missing = ["skip", {0}]; )"
                           "if it is data, write not_missing = [{0}]",
                           number));
}

}  // namespace simweft
