#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "reading.hpp"

namespace simweft::network {
namespace {

using Method = Connection::Method;

SIMWEFT_ENUM(Moment, start, birth)

/// Gathers the links of a file or of inline rows.
class LinkList {
 public:
  LinkList(Connection& connection, const PlanReading& reading)
      : connection_(connection), reading_(reading), kind_(reading.plan.kinds[connection.kind]) {
    if (!kind_.end) return;
    for (const std::string prefix : {"", "from_", "to_"}) {
      for (const Member& field : kind_.end.type.members)
        columns_.members.push_back({prefix + field.name, field.type});
    }
  }

  /// What a row may set: each attribute for both ends, for the first and for the second.
  const Type& columns() const { return columns_; }

  void add_row(const Setting& row) {
    Problems& problems = reading_.problems;
    if (row.form == Setting::Form::list && row.children.size() == 2) {
      return add({slot_of(row.children[0]), slot_of(row.children[1])}, Value::record({}), std::nullopt,
                 row.at);
    }
    if (row.form != Setting::Form::table)
      throw Error("a link is a list of two ids, or a table with `from` and `to`");
    Section keys(row, problems);
    const Setting* from = keys.get("from", Section::Need::required);
    const Setting* to = keys.get("to", Section::Need::required);
    const auto delay = keys.duration("delay");
    const auto given =
        read_other_keys(row, std::array<std::string, 3>{"from", "to", "delay"}, columns_, problems);
    if (from != nullptr && to != nullptr && given) add({slot_of(*from), slot_of(*to)}, *given, delay, row.at);
  }

  void add_table(const Table& table, const std::array<std::string, 2>& names, const ColumnChoice& choice) {
    std::array<std::size_t, 2> ends{};
    Problems& problems = reading_.problems;
    if (!problems.attempt(table.header_at(),
                          [&] { ends = {table.column(names[0]), table.column(names[1])}; }))
      return;
    const auto delay = choice.ignores("delay") ? std::nullopt : table.find("delay");
    const std::vector<Value> records = choice.records(
        table,
        std::array<std::string, 3>{table.columns()[ends[0]].name, table.columns()[ends[1]].name, "delay"});
    CellProblems cells;
    for (std::size_t row = 0; row < table.rows() && !cells.full(); ++row) {
      std::size_t column = ends[0];
      try {
        Pair pair{reading_.slot(std::string(table.text(row, column)))};
        column = ends[1];
        pair.to = reading_.slot(std::string(table.text(row, column)));
        std::optional<Duration> own;
        if (delay && !table.is_missing(row, *delay)) own = table.duration(row, *delay, {});
        add(pair, records[row], own, table.at(row));
      } catch (const InputError& error) {
        cells.add(error.problems().front());
      } catch (const Error& error) {
        cells.add(table.problem(row, column, error.message(), error.hint()));
      }
    }
    cells.add_to(problems);
  }

 private:
  struct Seen {
    std::size_t position;
    std::uint32_t line;
  };

  Slot slot_of(const Setting& id) const {
    try {
      return reading_.slot(id_text(id.single));
    } catch (const Error& error) {
      throw InputError(Problem{id.at, error.message(), error.hint()});
    }
  }

  Value end_of(const Value& given, const std::string& prefix) const {
    std::vector<Field> fields;
    for (const Member& field : kind_.end.type.members) {
      const Value* own = given.find(prefix + field.name);
      if (const Value* value = own != nullptr ? own : given.find(field.name))
        fields.push_back({field.name, *value});
    }
    return Value::record(std::move(fields));
  }

  void add(Pair pair, const Value& given, std::optional<Duration> own_delay, const Location& at) {
    if (pair.from == pair.to) throw InputError(Problem{at, "a component cannot be linked to itself"});
    const Duration delay = own_delay.value_or(kind_.delay);
    if (delay < Duration{} || delay.is_never())
      throw InputError(Problem{at, "a link cannot have the delay " + to_string(delay)});
    std::array<Value, 2> ends;
    if (kind_.end) ends = {end_of(given, "from_"), end_of(given, "to_")};
    const bool turned = kind_.directed != true && pair.from > pair.to;
    const std::uint64_t key =
        turned ? std::uint64_t{pair.to} << 32 | pair.from : std::uint64_t{pair.from} << 32 | pair.to;
    const auto [seen, is_new] = seen_.emplace(key, Seen{connection_.pairs.size(), at.line});
    if (!is_new) {
      const std::size_t earlier = seen->second.position;
      if (connection_.pairs[earlier] != pair) std::swap(ends[0], ends[1]);
      const bool same_ends = !kind_.end || (connection_.ends[2 * earlier] == ends[0] &&
                                            connection_.ends[2 * earlier + 1] == ends[1]);
      if (same_ends &&
          (earlier < connection_.delays.size() ? connection_.delays[earlier] : kind_.delay) == delay)
        return;
      throw InputError(Problem{
          at, fmt::format("line {} gives the same link with other values", seen->second.line),
          "two links between the same components differ in kind, or with directed = true, in direction"});
    }
    connection_.pairs.push_back(pair);
    if (kind_.end) connection_.ends.insert(connection_.ends.end(), ends.begin(), ends.end());
    if (delay == kind_.delay && connection_.delays.empty()) return;
    connection_.delays.resize(connection_.pairs.size(), kind_.delay);
    connection_.delays.back() = delay;
  }

  Connection& connection_;
  const PlanReading& reading_;
  const LinkKind& kind_;
  Type columns_{Kind::record};
  std::unordered_map<std::uint64_t, Seen> seen_;
};

void read_link_file(Section& section, Connection& connection, PlanReading& reading) {
  Problems& problems = reading.problems;
  const std::size_t before = problems.size();
  LinkList list(connection, reading);
  const auto path = reading.files.find(section, "file");
  const TableFormat format = read_table_format(section);
  const std::array names{section.text("from").value_or("from"), section.text("to").value_or("to")};
  const ColumnChoice choice(section, list.columns(),
                            connection.params.is_none() ? Value::record({}) : connection.params);
  if (!path || problems.size() != before) return;
  problems.attempt(section.at("file"), [&] { list.add_table(Table(*path, format, names), names, choice); });
}

/// The populations that one side of `between` names.
std::vector<std::uint32_t> read_side(const Setting& side, const PlanReading& reading) {
  std::vector<std::uint32_t> populations;
  for (const Setting& item :
       side.form == Setting::Form::list ? std::span(side.children) : std::span(&side, 1)) {
    if (const auto name = read_setting(item, {Kind::string}, reading.problems)) {
      reading.problems.attempt(item.at, [&] { populations.push_back(reading.population(name->text())); });
    }
  }
  std::ranges::sort(populations);
  populations.erase(std::unique(populations.begin(), populations.end()), populations.end());
  return populations;
}

void read_between(Section& section, Connection& connection, const PlanReading& reading) {
  const Plan& plan = reading.plan;
  if (const Setting* between = section.get("between")) {
    if (between->form != Setting::Form::list || between->children.size() != 2) {
      return reading.problems.add(
          between->at, "`between` is a list of two: the components that the links lead from, and to");
    }
    connection.from = read_side(between->children[0], reading);
    connection.to = read_side(between->children[1], reading);
    return;
  }
  for (std::uint32_t i = 0; i < plan.populations.size(); ++i) {
    const Population& population = plan.populations[i];
    const bool fits = connection.method != Method::grid || population.columns > 0;
    if (fits && (connection.kind == 0 || population.type->kind(plan.kinds[connection.kind].name) != nullptr))
      connection.from.push_back(i);
  }
  connection.to = connection.from;
}

void read_moments(Section& section, Connection& connection) {
  connection.period = section.period("every").value_or(Duration{});
  connection.replace = section.boolean("replace").value_or(false);
  if (connection.replace && section.get("every") == nullptr)
    section.problems().add(section.at("replace"), "`replace` needs `every`");
  const Setting* when = section.get("when");
  if (when == nullptr) return;
  connection.at_start = false;
  for (const Setting& item :
       when->form == Setting::Form::list ? std::span(when->children) : std::span(when, 1)) {
    if (const auto moment = read_setting(item, type_of<Moment>(), section.problems())) {
      (from_value<Moment>(*moment) == Moment::start ? connection.at_start : connection.at_birth) = true;
    }
  }
}

/// Reads the value of the key that names the method, and what goes with it.
void read_rule(Section& section, const std::string& key, Connection& connection, const PlanReading& reading) {
  const auto refuse = [&](const std::string& why, std::string hint = {}) {
    reading.problems.add(section.at(key), fmt::format("`{}` {}", key, why), std::move(hint));
  };
  const Method method = connection.method;
  if (method == Method::radius || method == Method::touching) {
    connection.distance = section.number(key, "m").value_or(0);
    if (connection.distance < 0 || !std::isfinite(connection.distance))
      refuse("is a distance that is finite and not negative");
  } else if (method == Method::all) {
    if (section.boolean(key) == false) refuse("can only be true");
  } else {
    const auto count = section.integer(key, 1);
    connection.count = static_cast<std::uint32_t>(std::min<std::int64_t>(count.value_or(0), most_components));
    if (count && method == Method::grid && *count != 4 && *count != 8) refuse("is 4 or 8");
  }
  read_between(section, connection, reading);
  if (method > Method::touching) read_moments(section, connection);
  const auto& populations = reading.plan.populations;
  if (method == Method::grid) {
    connection.wrap = section.boolean("wrap").value_or(false);
    const auto is_grid = [&](std::uint32_t population) { return populations[population].columns > 0; };
    if (connection.from != connection.to || connection.from.empty() ||
        !std::ranges::all_of(connection.from, is_grid)) {
      refuse("links the cells of one grid", "give the components a `grid`");
    }
  }
  // Later on, components may have given themselves positions.
  if (method > Method::nearest || !connection.at_start) return;
  for (std::uint32_t i = 0; i < populations.size(); ++i) {
    const bool used = std::ranges::count(connection.from, i) + std::ranges::count(connection.to, i) > 0;
    if (!used || populations[i].is_placed() || populations[i].size() == 0) continue;
    refuse(fmt::format("needs positions, but `{}` has none", populations[i].name),
           "give it x and y, a longitude and a latitude, or an `area`");
  }
}

/// Takes `directed` and `delay`, which hold for the whole kind. Returns the kind.
std::optional<std::size_t> read_kind(Section& section, std::map<std::size_t, Duration>& delays,
                                     PlanReading& reading) {
  Problems& problems = reading.problems;
  const auto name = section.text("kind", Section::Need::required);
  const auto directed = section.boolean("directed");
  const auto delay = section.duration("delay");
  std::size_t number = 0;
  if (!name || !problems.attempt(section.at("kind"), [&] { number = reading.plan.kind(*name); }))
    return std::nullopt;
  LinkKind& kind = reading.plan.kinds[number];
  if (directed && kind.directed && directed != kind.directed) {
    problems.add(section.at("directed"),
                 fmt::format("the links `{}` are {}directed, as a component or an earlier entry says", *name,
                             *kind.directed ? "" : "not "));
  } else if (directed) {
    kind.directed = directed;
  }
  if (delay) kind.delay = delays.emplace(number, *delay).first->second;
  if (delay && *delay != kind.delay) {
    problems.add(
        section.at("delay"),
        fmt::format("an earlier entry gives the links `{}` a delay of {}", *name, to_string(kind.delay)),
        "a listed link may have its own, in a column `delay`");
  }
  return number;
}

void read_connection(Section& section, std::size_t kind, PlanReading& reading) {
  const std::vector<std::pair<std::string, Method>> methods{
      {"file", Method::listed},       {"rows", Method::listed},   {"grid", Method::grid},
      {"touching", Method::touching}, {"radius", Method::radius}, {"nearest", Method::nearest},
      {"all", Method::all},           {"random", Method::random}, {"preferential", Method::preferential}};
  Problems& problems = reading.problems;
  Connection connection{kind};
  std::vector<std::string> keys;
  std::vector<std::string> chosen;
  for (const auto& [key, method] : methods) {
    keys.push_back(key);
    if (section.get(key) == nullptr) continue;
    chosen.push_back(key);
    connection.method = method;
  }
  if (chosen.empty() && (section.get("delay") != nullptr || section.get("directed") != nullptr))
    return section.finish();
  if (chosen.size() != 1) {
    return problems.add(
        section.at(),
        fmt::format("an entry of `connect` has exactly one of the keys {}", fmt::join(keys, ", ")),
        chosen.empty() ? "" : "write an entry for each, with the same `kind`");
  }
  const StoredType& end = reading.plan.kinds[kind].end;
  if (end) connection.params = section.read("params", end.type).value_or(Value());
  if (chosen.front() == "file") {
    read_link_file(section, connection, reading);
  } else if (chosen.front() == "rows") {
    LinkList list(connection, reading);
    for (const Setting& row : section.items("rows")) problems.attempt(row.at, [&] { list.add_row(row); });
  } else {
    read_rule(section, chosen.front(), connection, reading);
  }
  section.finish();
  reading.plan.connections.push_back(std::move(connection));
}

}  // namespace

void read_connections(std::span<const Setting> items, PlanReading& reading) {
  // All entries have their say about the kinds before any links are read.
  std::map<std::size_t, Duration> delays;
  std::vector<std::pair<Section, std::size_t>> entries;
  for (const Setting& item : items) {
    Section section(item, reading.problems);
    if (const auto kind = read_kind(section, delays, reading)) entries.emplace_back(section, *kind);
  }
  for (auto& [section, kind] : entries) read_connection(section, kind, reading);
}

}  // namespace simweft::network
