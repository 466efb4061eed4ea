#include "simweft/simulators/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "player.hpp"
#include "simweft/core/units.hpp"

namespace simweft {
namespace {

using namespace table_simulator;

/// What a table does past its last row.
SIMWEFT_ENUM(After, nothing, repeat)

struct TableKeys {
  explicit TableKeys(Section& section)
      : format(read_table_format(section)),
        time(section),
        units(section.entries("units")),
        types(section.entries("types")),
        period(section.period("period")),
        after_at(section.at("after")) {
    if (const auto choice = section.choice("after", names_of<After>())) after = static_cast<After>(*choice);
    if (period && after != After::repeat) {
      section.problems().add(section.at("period"), R"(`period` needs after = "repeat")");
    }
  }

  std::vector<std::string> named_columns() const {
    std::vector<std::string> names = time.columns;
    for (const Setting& entry : units) names.push_back(entry.key);
    for (const Setting& entry : types) names.push_back(entry.key);
    return names;
  }

  TableFormat format;
  TimeKeys time;
  std::span<const Setting> units;
  std::span<const Setting> types;
  std::optional<After> after;
  std::optional<Duration> period;
  Location after_at;
};

std::vector<ColumnKeys> read_column_keys(const Table& table, const TableKeys& keys, Problems& problems) {
  std::vector<ColumnKeys> columns(table.columns().size());
  for (const Setting& entry : keys.units) {
    const auto unit = read_setting(entry, {Kind::string}, problems);
    const bool known =
        unit && (unit->text().empty() || problems.attempt(entry.at, [&] { check_unit(unit->text()); }));
    problems.attempt(entry.key_at, [&] {
      ColumnKeys& column = columns[table.column(entry.key)];
      if (known) column.unit = unit->text();
    });
  }
  constexpr std::array kinds{Kind::real, Kind::integer, Kind::boolean, Kind::string};
  Type choices{Kind::enumeration};
  for (const Kind kind : kinds) choices.members.push_back({std::string(to_string(kind)), {}});
  for (const Setting& entry : keys.types) {
    const auto choice = read_setting(entry, choices, problems);
    problems.attempt(entry.key_at, [&] {
      ColumnKeys& column = columns[table.column(entry.key)];
      if (choice) column.kind = kinds.at(static_cast<std::size_t>(choice->integer()));
    });
  }
  return columns;
}

Duration repeat_period(const Timeline& line, const TableKeys& keys) {
  if (keys.after != After::repeat) return {};
  const Duration span = line.times.back() - line.times.front();
  if (keys.period && *keys.period > span) return *keys.period;
  if (!keys.period && line.spacing) return span + *line.spacing;
  if (!keys.period && line.times.size() == 2 && span > Duration{}) return span * 2;
  throw InputError(Problem{keys.after_at,
                           keys.period
                               ? "`period` ends before the last row does"
                               : "the rows are not evenly spaced, so it is not clear when they repeat",
                           fmt::format("set `period` to more than {}", to_string(span))});
}

class TableBlueprint final : public Blueprint {
 public:
  TableBlueprint(const Table& table, Timeline line, std::span<const std::size_t> time_columns,
                 std::span<const ColumnKeys> columns, const TableKeys& keys)
      : origin_(line.origin),
        spacing_(keys.after ? std::nullopt : line.spacing),
        path_(table.path()),
        after_at_(keys.after_at) {
    // Ports go by name, so that the order of the columns never reaches the result.
    std::map<std::string, std::size_t> by_name;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string& name = table.columns()[i].name;
      if (name.empty() || std::ranges::count(time_columns, i) > 0) continue;
      if (!by_name.emplace(name, i).second) twins_.emplace_back(name, table.header_at());
    }
    for (const auto& [name, i] : by_name) {
      schedule_.series.emplace_back(table, i, line, columns[i]);
      schedule_.ports.outputs.push_back({name, schedule_.series.back().type()});
    }
    schedule_.period = repeat_period(line, keys);
    schedule_.times = std::move(line.times);
  }

  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    return play(schedule_, shift(setup));
  }

  std::optional<Date> first_date() const override { return origin_; }

  void check_use(const RunSetup& setup, const std::vector<bool>& used, Problems& problems) const override {
    for (std::size_t port = 0; port < schedule_.series.size(); ++port) {
      if (!used[port]) continue;
      schedule_.series[port].problems().add_to(problems);
      for (const auto& [name, at] : twins_) {
        if (name != schedule_.ports.outputs[port].name) continue;
        problems.add(at, fmt::format("several columns are called `{}`", name), "give each a name of its own");
      }
    }
    problems.attempt(after_at_, [&] { check_span(setup); });
  }

 private:
  Duration shift(const RunSetup& setup) const {
    return origin_ && setup.start ? time_between(*setup.start, *origin_) : Duration{};
  }

  /// A regular series that the run outlasts, or never gets near, would leave its receivers dry unnoticed.
  void check_span(const RunSetup& setup) const {
    if (!spacing_) return;
    const auto shown = [&](Time time) {
      return to_string(time + shift(setup)) +
             (origin_ ? " (" + to_string(date_after(*origin_, time)) + ")" : "");
    };
    if (schedule_.times.back() + shift(setup) < setup.until - *spacing_) {
      throw Error(fmt::format("the table {} ends at {}, but the run goes on until {}", in_quotes(path_),
                              shown(schedule_.times.back()), to_string(setup.until)),
                  R"(shorten the run, or set `after` to "nothing" or "repeat")");
    }
    constexpr double far = 1000;
    const Time first = schedule_.times.front() + shift(setup);
    if (first > setup.until && first / far > *spacing_) {
      throw Error(
          fmt::format("the table {} starts at {}, long after the run ends", in_quotes(path_),
                      shown(schedule_.times.front())),
          origin_ ? "check `run.start`" : "if its numbers count from a date, give that as `time_origin`");
    }
  }

  Schedule schedule_;
  std::optional<Date> origin_;
  /// Set if the rows must last until the end of the run.
  std::optional<Duration> spacing_;
  /// The names that more than one column has.
  std::vector<std::pair<std::string, Location>> twins_;
  std::string path_;
  Location after_at_;
};

std::unique_ptr<Blueprint> load_table(const std::string& path, const TableKeys& keys, Problems& problems) {
  const Table table(path, keys.format, keys.named_columns());
  const std::vector<ColumnKeys> columns = read_column_keys(table, keys, problems);
  std::vector<std::size_t> time_columns;
  for (const std::string& name : keys.time.columns) {
    if (!problems.attempt(keys.time.at, [&] { time_columns.push_back(table.column(name)); })) return nullptr;
  }
  if (time_columns.empty()) return nullptr;
  if (table.rows() == 0)
    throw InputError(Problem{table.header_at(), "the table has no rows below its header"});
  return std::make_unique<TableBlueprint>(table, Timeline(table, time_columns, keys.time), time_columns,
                                          columns, keys);
}

}  // namespace

std::unique_ptr<Blueprint> read_table(Section& section, InputFiles& files) {
  Problems& problems = section.problems();
  const std::size_t before = problems.size();
  const auto path = files.find(section, "file");
  const TableKeys keys(section);
  std::unique_ptr<Blueprint> blueprint;
  if (path && problems.size() == before) {
    problems.attempt(section.at("file"), [&] { blueprint = load_table(*path, keys, problems); });
  }
  return problems.size() == before ? std::move(blueprint) : nullptr;
}

}  // namespace simweft
