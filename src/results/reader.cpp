#include "simweft/results/reader.hpp"

#include <fmt/format.h>

#include <map>

#include "database.hpp"
#include "schema.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/pattern.hpp"

namespace simweft {

using namespace results;

namespace {

std::optional<Status> status_named(std::string_view name) {
  for (const Status status : {Status::finished, Status::failed, Status::interrupted}) {
    if (to_string(status) == name) return status;
  }
  return std::nullopt;
}

/// None for NULL.
Value json_column(const Statement& row, int column) {
  const std::string text = row.text(column);
  return text.empty() ? Value() : parse_json(text);
}

/// Of a row that starts with its time and microstep.
Tag tag_columns(const Statement& row) {
  return {Time::from_ns(row.integer(0)), static_cast<std::uint64_t>(row.integer(1))};
}

std::shared_ptr<const Provenance> read_provenance(Database& database, std::int64_t key) {
  Statement row(database,
                "SELECT path, scenario, inputs, coupling, start_ns, until_ns, overrides FROM provenances "
                "WHERE provenance = ?");
  row.with(key).next();
  Provenance provenance{.path = row.text(0),
                        .scenario = json_column(row, 1),
                        .coupling = json_column(row, 3),
                        .until = Duration::from_ns(row.integer(5)),
                        .overrides = json_column(row, 6)};
  const Value inputs = json_column(row, 2);
  for (const Field& input : inputs.fields()) provenance.inputs.push_back({input.name, input.value.text()});
  if (!row.value(4).is_none()) provenance.start = Date(std::chrono::nanoseconds(row.integer(4)));
  return std::make_shared<const Provenance>(std::move(provenance));
}

InputError missing_port(const Database& database) {
  return InputError(Problem{{database.path()},
                            "rows are missing from the table `ports`",
                            "another program has changed the file; the view `trace` shows what is left"});
}

constexpr std::string_view run_columns =
    "run, status, seed, replication, factors, analysis, point, time_ns, digest, undelivered, failure, "
    "wall_seconds, wall_times, version, created, provenance, debug_from_ns, debug_to_ns";
constexpr int provenance_column = 15;

StoredRun read_run(const Statement& row) {
  StoredRun run{.run = row.integer(0),
                .info = {.seed = parse_json(row.text(2)).unsigned_integer(),
                         .replication = parse_json(row.text(3)).unsigned_integer(),
                         .factors = json_column(row, 4),
                         .analysis = row.integer(5),
                         .point = row.integer(6)},
                .status = status_named(row.text(1)),
                .time = Duration::from_ns(row.integer(7)),
                .digest = row.text(8),
                .undelivered = static_cast<std::uint64_t>(row.integer(9)),
                .failure = row.text(10),
                .version = row.text(13),
                .created = row.text(14)};
  if (const Value shares = json_column(row, 12); !shares.is_none()) {
    run.wall_seconds = row.value(11).number();
    for (const Field& share : shares.fields()) run.wall_times.push_back({share.name, share.value.number()});
  }
  if (!row.value(16).is_none())
    run.info.debug = {Time::from_ns(row.integer(16)), Time::from_ns(row.integer(17))};
  return run;
}

/// The runs that meet an SQL condition with one parameter.
std::vector<StoredRun> read_runs(Database& database, std::string_view condition, std::int64_t parameter) {
  Statement row(database,
                fmt::format("SELECT {} FROM run_details WHERE {} ORDER BY run", run_columns, condition));
  Statement measure(database, "SELECT name, value, unit FROM measure_values WHERE run = ? ORDER BY position");
  std::map<std::int64_t, std::shared_ptr<const Provenance>> provenances;
  std::vector<StoredRun> runs;
  for (row.with(parameter); row.next();) {
    StoredRun& run = runs.emplace_back(read_run(row));
    auto& provenance = provenances[row.integer(provenance_column)];
    if (!provenance) provenance = read_provenance(database, row.integer(provenance_column));
    run.info.provenance = provenance;
    for (measure.with(run.run); measure.next();) {
      const Value value = measure.value(1);
      run.measures.push_back(
          {measure.text(0), value.is_none() ? std::nullopt : std::optional(value.number()), measure.text(2)});
    }
  }
  return runs;
}

}  // namespace

ResultsReader::ResultsReader(const std::string& path)
    : database_(std::make_unique<Database>(path, Database::Access::read)) {}
ResultsReader::~ResultsReader() = default;

const std::string& ResultsReader::path() const { return database_->path(); }

std::int64_t ResultsReader::latest_run() const {
  const std::int64_t latest = database_->number("SELECT max(run) FROM run_records");
  if (latest == 0) throw InputError(Problem{{path()}, "the file holds no runs"});
  return latest;
}

StoredRun ResultsReader::run(std::int64_t number) const {
  std::vector<StoredRun> found = read_runs(*database_, "run = ?", number);
  if (!found.empty()) return std::move(found.front());
  throw InputError(Problem{
      {path()}, fmt::format("there is no run {}", number), fmt::format("the newest is {}", latest_run())});
}

std::vector<StoredRun> ResultsReader::runs(std::optional<std::int64_t> analysis) const {
  if (!analysis) return read_runs(*database_, "run > ?", 0);
  return read_runs(*database_,
                   "run IN (SELECT max(run) FROM run_records WHERE analysis = ? GROUP BY point, replication)",
                   *analysis);
}

Analysis ResultsReader::analysis(std::int64_t number) const {
  Statement row(*database_, "SELECT kind, identity, definition, answer FROM analyses WHERE analysis = ?");
  if (!row.with(number).next()) {
    throw InputError(Problem{{path()}, fmt::format("there is no study or search {}", number)});
  }
  return {row.text(0) == "study" ? Analysis::Kind::study : Analysis::Kind::search, row.text(1),
          json_column(row, 2), json_column(row, 3)};
}

// Ports are never removed, so their ids count from 1 without a gap.
std::vector<Trace::Port> ResultsReader::ports() const {
  std::vector<Trace::Port> ports;
  for (Statement row(*database_, "SELECT source, name, id FROM ports ORDER BY id"); row.next();) {
    ports.push_back({row.text(0), row.text(1)});
    if (row.integer(2) != std::ssize(ports)) throw missing_port(*database_);
  }
  return ports;
}

std::vector<bool> ResultsReader::ports_matching(std::span<const std::string> patterns) const {
  std::vector<std::string> paths;
  for (const Trace::Port& port : ports()) paths.push_back(port.path());
  std::vector<bool> chosen(paths.size(), patterns.empty());
  for (const std::string& pattern : patterns) {
    bool found = false;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (matches(pattern, paths[i])) chosen[i] = found = true;
    }
    if (found) continue;
    throw InputError(Problem{
        {path()}, in_quotes(pattern) + " matches no recorded port", suggest(pattern, paths, "ports")});
  }
  return chosen;
}

Value ResultsReader::recorded(std::int64_t run) const {
  Statement row(*database_, "SELECT coalesce(max(recorded), '{}') FROM run_records WHERE run = ?");
  row.with(run).next();
  return json_column(row, 0);
}

std::function<std::optional<DebugEvent>()> ResultsReader::debug_trace(std::int64_t run) const {
  auto row = std::make_shared<Statement>(*database_,
                                         "SELECT time_ns, microstep, event, place, value FROM debug_events "
                                         "WHERE key >= ? AND key < ? ORDER BY key");
  row->with(schema::first_key(run), schema::first_key(run + 1));
  return [row]() -> std::optional<DebugEvent> {
    if (!row->next()) return std::nullopt;
    return DebugEvent{tag_columns(*row), row->text(2), row->text(3), json_column(*row, 4)};
  };
}

struct ResultsReader::Cursor::State {
  Statement row;
  Database* database = nullptr;
  /// As far as it has looked. A run at work may add more.
  std::int64_t ports = 0;
};

ResultsReader::Cursor ResultsReader::trace(std::int64_t run) const {
  Statement row(
      *database_,
      "SELECT time_ns, microstep, port, value FROM messages WHERE key >= ? AND key < ? ORDER BY key");
  row.with(schema::first_key(run), schema::first_key(run + 1));
  return Cursor(std::make_unique<Cursor::State>(std::move(row), database_.get()));
}

// SQLite keeps a connection's view of the file for as long as one of its statements is under way.
ResultsReader::Snapshot::Snapshot(const ResultsReader& reader)
    : held_(std::make_unique<Cursor::State>(Statement(*reader.database_, "SELECT name FROM sqlite_master"))) {
  held_.next();
}
ResultsReader::Snapshot::~Snapshot() = default;

ResultsReader::Cursor::Cursor(std::unique_ptr<State> state) : state_(std::move(state)) {}
ResultsReader::Cursor::Cursor(Cursor&&) noexcept = default;
ResultsReader::Cursor::~Cursor() = default;

bool ResultsReader::Cursor::next() { return state_->row.next(); }

Tag ResultsReader::Cursor::tag() const { return tag_columns(state_->row); }

std::uint32_t ResultsReader::Cursor::port() const {
  auto& [row, database, ports] = *state_;
  const std::int64_t id = row.integer(2);
  if (id > ports) ports = database->number("SELECT count(*) FROM ports");
  if (id < 1 || id > ports) throw missing_port(*database);
  return static_cast<std::uint32_t>(id - 1);
}
Value ResultsReader::Cursor::value() const { return state_->row.value(3); }

}  // namespace simweft
