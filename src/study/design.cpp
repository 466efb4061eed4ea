#include "design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "hypercube.hpp"
#include "simweft/core/json.hpp"
#include "simweft/study/options.hpp"

namespace simweft::study {
namespace {

using Form = Setting::Form;

/// A model may have a parameter that is itself called `range`.
bool is_range(const Setting& table) {
  const Setting* ends = table.find("range");
  return ends != nullptr && ends->form != Form::table && table.key != "params";
}

void flatten(const Setting& table, const std::string& prefix, bool keep_ranges, Levels& levels) {
  for (const Setting& entry : table.children) {
    if (entry.form == Form::table && !entry.children.empty() && !(keep_ranges && is_range(entry))) {
      flatten(entry, prefix + entry.key + ".", keep_ranges, levels);
    } else {
      levels.push_back({prefix + entry.key, entry});
    }
  }
}

Levels entries_as_written(const Setting& table, bool keep_ranges, Problems& problems) {
  Levels levels;
  if (Section(table, problems); table.form == Form::table) flatten(table, {}, keep_ranges, levels);
  std::ranges::stable_sort(levels, {}, [](const Override& level) { return level.value.key_at; });
  return levels;
}

/// The ways to set one factor, or the factors of a hypercube together.
using Choices = std::vector<Levels>;

Choices listed_values(const Override& factor, Problems& problems) {
  const bool is_list = factor.value.form == Form::list;
  if (factor.value.form != Form::single && factor.value.children.empty()) {
    problems.add(factor.value.at, fmt::format("the factor `{}` has no values", factor.name));
  }
  Choices choices;
  for (Setting value : is_list ? std::span(factor.value.children) : std::span(&factor.value, 1)) {
    value.key_at = factor.value.key_at;
    choices.push_back({{factor.name, std::move(value)}});
  }
  return choices;
}

Choices spaced_values(const Override& factor, const Range& range, std::size_t count) {
  Choices choices;
  const auto gaps = static_cast<double>(count - 1);
  for (std::size_t i = 0; i < count; ++i) {
    const double slack = i == 0 || i + 1 == count ? 0 : 1e-4 / gaps;
    const double value = range.round_value(static_cast<double>(i) / gaps, slack);
    choices.push_back({make_level(factor.name, range.written(value), factor.value)});
  }
  return choices;
}

void cross(std::vector<Levels>& points, const Choices& choices, Problems& problems) {
  if (choices.empty()) return;
  const Location& at = choices.front().front().value.key_at;
  if (points.size() * choices.size() > most_points) {
    problems.add(at, fmt::format("with this factor the design has over {} points", most_points),
                 "sample wide ranges with `latin_hypercube`");
    return;
  }
  std::vector<Levels> crossed;
  for (const Levels& point : points) {
    for (const Override& factor : choices.front()) {
      if (std::ranges::any_of(point, [&](const Override& set) { return same_name(set.name, factor.name); })) {
        return problems.add(factor.value.key_at, fmt::format("`{}` is set twice in the design", factor.name));
      }
    }
    for (const Levels& choice : choices)
      std::ranges::copy(choice, std::back_inserter(crossed.emplace_back(point)));
  }
  points = std::move(crossed);
}

Choices sampled_values(const Levels& factors, std::span<const Range> ranges, const Hypercube& hypercube) {
  const auto values = latin_hypercube(ranges, hypercube.points, hypercube.random);
  Choices choices(hypercube.points);
  for (std::size_t point = 0; point < choices.size(); ++point) {
    for (std::size_t i = 0; i < factors.size(); ++i) {
      choices[point].push_back(
          make_level(factors[i].name, ranges[i].written(values[i][point]), factors[i].value));
    }
  }
  return choices;
}

}  // namespace

Value factors_of(const Levels& levels) {
  std::vector<Field> fields;
  fields.reserve(levels.size());
  for (const Override& level : levels) fields.push_back({level.name, level.value.value()});
  return Value::record(std::move(fields));
}

std::string label(const Value& factors) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : factors.fields()) {
    parts.push_back(name + " = " + (value.kind() == Kind::string ? value.text() : to_json(value)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

Override make_level(std::string name, Value value, const Setting& origin) {
  return {std::move(name), {.single = std::move(value), .at = origin.at, .key_at = origin.key_at}};
}

bool same_name(std::string_view a, std::string_view b) {
  constexpr std::string_view prefix = "parameters.";
  const auto bare = [&](std::string_view name) {
    return name.substr(name.starts_with(prefix) ? prefix.size() : 0);
  };
  return bare(a) == bare(b);
}

Levels read_levels(const Setting& table, Problems& problems) {
  return entries_as_written(table, false, problems);
}

std::vector<Levels> read_listed(const Setting& list, Problems& problems) {
  if (list.form != Form::list || list.children.empty() || list.children.size() > most_points) {
    problems.add(list.at, fmt::format("`{}` must list 1 to {} tables", list.key, most_points),
                 R"(write it like [{ design = "open", pumps = 2 }, { design = "covered", pumps = 1 }])");
    return {{}};
  }
  std::vector<Levels> points;
  points.reserve(list.children.size());
  for (const Setting& table : list.children) points.push_back(read_levels(table, problems));
  return points;
}

std::vector<Levels> cross_factors(std::vector<Levels> points, const Setting& factors,
                                  const std::optional<Hypercube>& hypercube, Problems& problems) {
  const std::size_t before = problems.size();
  Levels sampled;
  std::vector<Range> ranges;
  for (const Override& factor : entries_as_written(factors, true, problems)) {
    if (!is_range(factor.value)) {
      cross(points, listed_values(factor, problems), problems);
      continue;
    }
    Section section(factor.value, problems);
    const auto range = read_range(section, false);
    const auto count = read_count(section, "levels", 2, most_points);
    section.finish();
    if (!range) continue;
    if (count) {
      cross(points, spaced_values(factor, *range, *count), problems);
    } else if (hypercube) {
      sampled.push_back(factor);
      ranges.push_back(*range);
    } else if (factor.value.find("levels") == nullptr) {
      problems.add(
          factor.value.at, fmt::format("the range of `{}` needs `levels`", factor.name),
          "give the number of evenly spaced values, or sample a study's ranges with `latin_hypercube`");
    }
  }
  if (!hypercube || problems.size() != before) return points;
  if (sampled.empty()) {
    problems.add(hypercube->at, "`latin_hypercube` has no range to sample",
                 R"(write a factor like { range = ["1 km", "5 km"] })");
    return points;
  }
  cross(points, sampled_values(sampled, ranges, *hypercube), problems);
  return points;
}

void pin(std::vector<Levels>& points, std::span<const Override> overrides) {
  std::set<std::string> seen;
  std::vector<Levels> kept;
  for (Levels& point : points) {
    for (Override& level : point) {
      for (const Override& change : overrides) {
        if (same_name(change.name, level.name)) level.value = change.value;
      }
    }
    if (seen.insert(to_json(factors_of(point))).second) kept.push_back(std::move(point));
  }
  points = std::move(kept);
}

}  // namespace simweft::study
