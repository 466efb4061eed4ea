#include "timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "simweft/core/text.hpp"
#include "simweft/core/units.hpp"

namespace simweft::table_simulator {
namespace {

Duration read_time_unit(Section& section) {
  const auto text = section.text("time_unit");
  Duration unit;
  if (!text) return unit;
  section.problems().attempt(section.at("time_unit"), [&] {
    unit = parse_duration(is_digit((*text)[0]) ? *text : "1 " + *text);
    if (unit == Duration{}) throw Error("`time_unit` must be above zero");
  });
  return unit;
}

/// Most of the first rows decide, so that one bad cell is reported as such.
bool holds_dates(const Table& table, std::size_t column) {
  const std::size_t sampled = std::min<std::size_t>(table.rows(), 9);
  std::size_t dates = 0;
  std::size_t others = 0;
  for (std::size_t row = 0; row < sampled; ++row) {
    if (is_date(table.text(row, column))) {
      ++dates;
    } else if (Problems().attempt({}, [&] { table.duration(row, column, 1ns); })) {
      ++others;
    }
  }
  return dates >= others;
}

/// What a bare number counts, by the key or else by the header; zero if neither says.
Duration counted_unit(const Table& table, std::size_t column, const TimeKeys& keys) {
  const std::string& written = table.columns()[column].unit;
  Duration unit;
  if (!written.empty()) Problems().attempt({}, [&] { unit = seconds(unit_conversion(written, "s")(1)); });
  if (unit == Duration{} || keys.unit == Duration{} || unit == keys.unit) return std::max(unit, keys.unit);
  throw InputError(
      Problem{table.header_at(),
              fmt::format("`time_unit` is {}, but the header says {}", to_string(keys.unit), written),
              "remove one of them"});
}

std::vector<Time> read_times(const Table& table, std::size_t column, Duration unit) {
  std::vector<Time> times(table.rows());
  CellProblems bad_cells;
  for (std::size_t row = 0; row < table.rows() && !bad_cells.full(); ++row) {
    if (unit == Duration{} && table.number(row, column).value_or(0) != 0) {
      throw InputError(table.problem(
          row, column, in_quotes(table.text(row, column)) + " is a time with no unit",
          R"(say what the numbers count, as in time_unit = "s", and any date they count from in `time_origin`)"));
    }
    bad_cells.attempt([&] {
      times[row] = table.duration(row, column, unit);
      if (times[row].is_never()) throw InputError(table.problem(row, column, "a row needs a finite time"));
    });
  }
  Problems problems;
  bad_cells.add_to(problems);
  problems.throw_if_any();
  return times;
}

std::vector<Date> dates_after(Date origin, std::span<const Time> times) {
  std::vector<Date> dates(times.size());
  std::ranges::transform(times, dates.begin(), [&](Time time) { return date_after(origin, time); });
  return dates;
}

/// Rows are evenly spaced if there are three times at least, and nine gaps in ten are equal or all are
/// calendar months or years.
std::optional<Duration> even_spacing(std::span<const Time> times, bool dated) {
  std::vector<Duration> gaps;
  gaps.reserve(times.size());
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] != times[i - 1]) gaps.push_back(times[i] - times[i - 1]);
  }
  if (gaps.size() < 2) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(gaps);
  const Duration day = 24h;
  const bool months = least >= day * 28 && most <= day * 31;
  const bool years = least >= day * 365 && most <= day * 366;
  if (least == most || (dated && (months || years))) return most;
  const auto middle = gaps.begin() + std::ssize(gaps) / 2;
  std::ranges::nth_element(gaps, middle);
  return std::ranges::count(gaps, *middle) * 10 >= std::ssize(gaps) * 9 ? std::optional(*middle)
                                                                        : std::nullopt;
}

/// A day that is listed twice in a daily series would be counted twice.
void refuse_repeats(const Timeline& line, const Table& table, std::size_t column) {
  CellProblems repeats;
  for (std::size_t i = 1; i < line.times.size() && !repeats.full(); ++i) {
    if (line.times[i] != line.times[i - 1]) continue;
    repeats.add(table.problem(
        line.rows[i], column,
        fmt::format("this evenly spaced table has the same date in row {}", table.at(line.rows[i - 1]).line),
        R"(remove one, or set `repeated` to "all", "first" or "last")"));
  }
  Problems problems;
  repeats.add_to(problems);
  problems.throw_if_any();
}

void keep_one_row_a_time(Timeline& line, Repeated which) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < line.times.size(); ++i) {
    const bool repeats = kept > 0 && line.times[i] == line.times[kept - 1];
    if (repeats && which == Repeated::first) continue;
    kept += repeats ? 0 : 1;
    line.times[kept - 1] = line.times[i];
    line.rows[kept - 1] = line.rows[i];
  }
  line.times.resize(kept);
  line.rows.resize(kept);
}

}  // namespace

Duration time_between(Date from, Date to) {
  return Duration(to.time_since_epoch()) - Duration(from.time_since_epoch());
}

Date date_after(Date from, Duration span) {
  return Date(std::chrono::nanoseconds((Duration(from.time_since_epoch()) + span).ns()));
}

TimeKeys::TimeKeys(Section& section)
    : columns(section.texts("time", Section::Need::required)),
      at(section.at("time")),
      unit(read_time_unit(section)) {
  const Setting* given = section.get("time");
  if (given != nullptr && given->form == Setting::Form::list && given->children.empty()) {
    section.problems().add(at, "`time` names no column");
  }
  if (const auto date = section.text("time_origin")) {
    section.problems().attempt(section.at("time_origin"), [&] { origin = parse_date(*date); });
  }
  if (const auto choice = section.choice("repeated", names_of<Repeated>())) {
    repeated = static_cast<Repeated>(*choice);
  }
}

Timeline::Timeline(const Table& table, std::span<const std::size_t> columns, const TimeKeys& keys)
    : rows(table.rows()) {
  const std::size_t column = columns.front();
  const Duration unit = counted_unit(table, column, keys);
  // 20120101 is a number as well as a date.
  const bool counted = unit != Duration{} && table.number(0, column);
  const bool dated = columns.size() > 1 || (!counted && holds_dates(table, column));
  if (dated || keys.origin) {
    const std::vector<Date> dates =
        dated ? table.dates(columns) : dates_after(*keys.origin, read_times(table, column, unit));
    origin = std::ranges::min(dates);
    times.resize(dates.size());
    std::ranges::transform(dates, times.begin(), [&](Date date) { return time_between(*origin, date); });
  } else {
    times = read_times(table, column, unit);
  }
  std::iota(rows.begin(), rows.end(), 0);
  if (!std::ranges::is_sorted(times)) {
    std::ranges::stable_sort(rows, {}, [&](std::uint32_t row) { return times[row]; });
    std::ranges::sort(times);
  }
  spacing = even_spacing(times, origin.has_value());
  if (!keys.repeated && origin && spacing) refuse_repeats(*this, table, column);
  if (keys.repeated.value_or(Repeated::all) != Repeated::all) keep_one_row_a_time(*this, *keys.repeated);
}

}  // namespace simweft::table_simulator
