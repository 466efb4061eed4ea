#include "measure_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/units.hpp"

namespace simweft::results {
namespace {

Written read_written(Section& section, std::string_view key) {
  const std::optional<std::string> text = section.text(key);
  if (text == "") section.problems().add(section.at(key), fmt::format("`{}` is empty", key));
  return {text.value_or(""), section.at(key)};
}

/// Returns whether the table names exactly one statistic.
bool read_statistic(Section& section, MeasureSpec& spec) {
  const std::vector<std::string>& names = names_of<Statistic>();
  std::vector<std::string> given;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (section.get(names[i]) == nullptr) continue;
    given.push_back(names[i]);
    spec.statistic = static_cast<Statistic>(i);
    spec.source = read_written(section, names[i]);
  }
  if (given.size() > 1) {
    section.problems().add(
        spec.at, fmt::format("the measure `{}` has both `{}` and `{}`", spec.name, given[0], given[1]),
        fmt::format(
            R"(make one measure for each; to replace it in a variant or over an include, add `remove = ["measures.{}"]`)",
            spec.name));
  }
  return !given.empty();
}

void read_share(Section& section, MeasureSpec& spec) {
  const std::optional<double> share = section.number("q", {}, Section::Need::required);
  if (share && (*share < 0 || *share > 1)) {
    section.problems().add(section.at("q"), fmt::format("`q` must lie between 0 and 1, but is {}", *share),
                           "the 90th percentile is q = 0.9");
  }
  spec.share = share.value_or(spec.share);
}

void read_match(const Setting& setting, const std::string& field, MeasureSpec& spec, Problems& problems) {
  if (setting.form == Setting::Form::table) {
    for (const Setting& entry : setting.children) {
      read_match(entry, field.empty() ? entry.key : field + "." + entry.key, spec, problems);
    }
    return;
  }
  FieldMatch& match = spec.match.emplace_back(FieldMatch{{field, setting.at}, {}});
  for (const Setting& item :
       setting.form == Setting::Form::list ? std::span(setting.children) : std::span(&setting, 1)) {
    if (item.form == Setting::Form::single) {
      match.allowed.push_back(item.single);
    } else {
      problems.add(item.at, "`match`: expected a text, a number or a boolean");
    }
  }
}

void read_periods(Section& section, MeasureSpec& spec) {
  const std::vector<std::string> words{"year", "quarter", "month", "week", "day"};
  const std::vector<PeriodRule> rules{{.months = 12}, {.months = 3}, {.months = 1}, {.days = 7}, {.days = 1}};
  const Written per = read_written(section, "per");
  spec.per_at = per.at;
  if (const auto word = std::ranges::find(words, per.text); word != words.end()) {
    spec.per = rules[word - words.begin()];
  } else if (per.text.find_first_of("0123456789") != std::string::npos) {
    spec.per.span = section.period("per").value_or(Duration{});
  } else if (per.given()) {
    section.problems().add(per.at, "unknown period " + in_quotes(per.text),
                           suggest(per.text, words, "write a duration such as \"6 h\", or one of"));
  }
  spec.whole = section.boolean("whole").value_or(false);
  if (spec.whole && !per.given()) section.problems().add(section.at("whole"), "`whole` needs `per`");
  const auto month = section.integer("first_month", 1);
  if (month && (*month > 12 || spec.per.months < 3)) {
    section.problems().add(section.at("first_month"),
                           R"(`first_month` is a number from 1 to 12, for per = "year" or "quarter")");
  } else if (month) {
    spec.per.first_month = static_cast<int>(*month);
  }
}

void read_window(Section& section, MeasureSpec& spec) {
  const std::optional<Duration> at = section.duration("at");
  const std::optional<Duration> until = section.duration("until");
  spec.from = section.duration("from").value_or(Time{});
  spec.until = at.value_or(until.value_or(never));
  spec.must_reach = at.has_value();
  if (at && until) section.problems().add(section.at("until"), "a measure has `at` or `until`, not both");
  if (spec.from > spec.until) {
    section.problems().add(section.at("from"), fmt::format("`from` is later than {}", to_string(spec.until)));
  }
}

void read_options(Section& section, MeasureSpec& spec) {
  if (spec.statistic == Statistic::quantile) read_share(section, spec);
  spec.where = read_written(section, "where");
  if (!notes_arrivals(spec.statistic)) spec.value = read_written(section, "value");
  if (!spec.reads_port() && spec.source.given()) {
    if (const auto keep = section.choice("keep", {"component", "period"})) {
      spec.keep = static_cast<MeasureSpec::Keep>(*keep + 1);
    }
    return;
  }
  spec.each = section.boolean("each").value_or(false);
  if (const Setting* match = section.get("match")) read_match(*match, {}, spec, section.problems());
  spec.by = read_written(section, "by");
  read_periods(section, spec);
  read_window(section, spec);
}

}  // namespace

MeasureSpec read_measure(const Setting& entry, Problems& problems) {
  const std::size_t before = problems.size();
  MeasureSpec spec{.name = entry.key, .at = entry.key_at};
  if (spec.name.empty() || spec.name.find_first_of(".[]") != std::string::npos) {
    problems.add(spec.at, fmt::format("{} cannot be a measure's name", in_quotes(spec.name)),
                 "leave out dots and square brackets");
  }
  Section section(entry, problems);
  const bool has_statistic = read_statistic(section, spec);
  spec.unit = read_written(section, "unit");
  if (spec.unit.given()) problems.attempt(spec.unit.at, [&] { check_unit(spec.unit.text); });
  if (spec.statistic != Statistic::expression) read_options(section, spec);
  section.finish();
  if (!has_statistic && problems.size() == before) {
    problems.add(spec.at, fmt::format("the measure `{}` does not say what to work out", spec.name),
                 fmt::format("give it one of the keys {}", fmt::join(names_of<Statistic>(), ", ")));
  }
  spec.broken = problems.size() > before;
  return spec;
}

}  // namespace simweft::results
