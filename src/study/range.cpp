#include "simweft/study/range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "simweft/core/units.hpp"

namespace simweft::study {
namespace {

/// The unit of the first end that has one.
std::string unit_of_ends(const Setting& ends, Problems& problems) {
  std::string unit;
  for (const Setting& end : ends.children) {
    if (!unit.empty() || end.single.kind() != Kind::string) continue;
    problems.attempt(end.at, [&] { unit = parse_amount(end.single.text()).unit; });
  }
  return unit;
}

}  // namespace

double Range::position(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double Range::value(double position) const {
  if (position <= 0 || position >= 1) return position <= 0 ? low : high;
  return logarithmic ? low * std::pow(high / low, position) : std::lerp(low, high, position);
}

double Range::round_value(double position, double slack) const {
  const double exact = value(position);
  if (whole) return std::round(exact);
  if (value(position - slack) <= 0 && value(position + slack) >= 0) return 0;
  for (int digits = 1; digits < std::numeric_limits<double>::digits10; ++digits) {
    const double rounded = parse_amount(fmt::format("{:.{}g}", exact, digits)).number;
    if (rounded >= value(position - slack) && rounded <= value(position + slack)) return rounded;
  }
  return exact;
}

Value Range::written(double value) const {
  if (!unit.empty()) return fmt::format("{} {}", value, unit);
  return whole ? Value(static_cast<std::int64_t>(value)) : Value(value);
}

std::optional<Range> read_range(Section& section, bool prefer_log) {
  Problems& problems = section.problems();
  const auto scale = section.choice("scale", {"linear", "log"});
  Range range{.whole = section.boolean("whole").value_or(false)};
  const Setting* ends = section.get("range", Section::Need::required);
  if (ends == nullptr) return std::nullopt;
  const auto refuse = [&](const char* message, const char* hint = "") {
    problems.add(ends->at, message, hint);
    return std::nullopt;
  };
  if (ends->form != Setting::Form::list || ends->children.size() != 2) {
    return refuse("`range` must list its two ends", R"(write it like ["0.01 W", "1 W"] or [1, 20])");
  }
  const std::size_t before = problems.size();
  range.unit = unit_of_ends(*ends, problems);
  if (problems.size() != before) return std::nullopt;
  const auto numbers = read_setting(*ends, Type::list({Kind::real, range.unit}), problems);
  if (!numbers) return std::nullopt;
  range.low = numbers->items()[0].number();
  range.high = numbers->items()[1].number();
  if (!(range.low < range.high) || !std::isfinite(range.high - range.low)) {
    return refuse("`range` must go from a lower finite value to a higher one");
  }
  range.logarithmic = scale ? *scale == 1 : prefer_log && range.low > 0;
  if (range.logarithmic && range.low <= 0) return refuse("a `range` on a log scale must lie above zero");
  if (range.whole && !has_whole_ends(range)) return refuse("with `whole`, the ends must be whole numbers");
  return range;
}

std::optional<std::uint64_t> read_count(Section& section, std::string_view key, std::int64_t least,
                                        std::uint64_t most) {
  const std::optional<std::uint64_t> count = section.integer(key, least);
  if (count <= most) return count;
  section.problems().add(section.at(key), fmt::format("`{}` may be at most {}", key, most));
  return std::nullopt;
}

bool has_whole_ends(const Range& range) {
  const auto is_whole = [](double end) { return end == std::trunc(end) && std::abs(end) < 0x1p52; };
  return is_whole(range.low) && is_whole(range.high);
}

}  // namespace simweft::study
