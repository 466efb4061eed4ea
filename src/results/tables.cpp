#include "tables.hpp"

#include <fmt/format.h>
#include <signal.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <filesystem>

#include "schema.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/version.hpp"

namespace simweft::results {
namespace {

constexpr std::size_t rows_per_insert = 128;

/// `OR FAIL` spares SQLite a journal for each statement; a failure rolls the whole transaction back anyway.
std::string insert_messages(std::size_t rows, bool keyed) {
  return fmt::format(
      "INSERT OR FAIL INTO messages ({}time_ns, microstep, port, value) VALUES {}", keyed ? "key, " : "",
      fmt::join(std::vector<std::string_view>(rows, keyed ? "(?,?,?,?,?)" : "(?,?,?,?)"), ","));
}

/// Names the set of processes whose ids this one can see. Containers share a host's name but not its ids.
std::string host_identity() {
  utsname system{};
  ::uname(&system);
  std::error_code ignored;
  return fmt::format("{} {}", system.nodename,
                     std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string());
}

template <class Item>
std::string json_object(const std::vector<Item>& items, std::string Item::* name, auto Item::* value) {
  std::vector<Field> fields;
  fields.reserve(items.size());
  for (const Item& item : items) fields.push_back({item.*name, item.*value});
  return to_json(Value::record(std::move(fields)));
}

/// The key that a query finds, or 0.
std::int64_t found_key(Statement& query) {
  const std::int64_t key = query.next() ? query.integer(0) : 0;
  query.reset();
  return key;
}

}  // namespace

Tables::Tables(Database& database)
    : database_(database),
      host_(host_identity()),
      find_provenance_(database, "SELECT provenance FROM provenances WHERE hash = ?"),
      insert_run_(database,
                  "INSERT INTO run_records (provenance, seed, replication, factors, analysis, point, "
                  "debug_from_ns, debug_to_ns, status) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'running')"),
      end_run_(database,
               "UPDATE run_records SET status = ?, time_ns = ?, digest = ?, undelivered = ?, failure = ?, "
               "wall_seconds = ?, wall_times = ? WHERE run = ?"),
      end_heartbeat_(database, "DELETE FROM heartbeats WHERE run = ?"),
      insert_measure_(database, "INSERT INTO measure_values VALUES (?, ?, ?, ?, ?)"),
      find_port_(database, "SELECT id FROM ports WHERE source = ? AND name = ?"),
      set_recorded_(database, "UPDATE run_records SET recorded = ? WHERE run = ?"),
      insert_event_(database, "INSERT INTO debug_events VALUES (?, ?, ?, ?, ?, ?)"),
      insert_row_(database, insert_messages(1, true)),
      insert_many_rows_(database, insert_messages(rows_per_insert, true)),
      append_many_rows_(database, insert_messages(rows_per_insert, false)) {}

std::int64_t Tables::provenance_key(const std::shared_ptr<const Provenance>& provenance) {
  if (provenance == provenance_) return provenance_key_;
  const std::vector<Value> columns{
      version,
      provenance->path,
      to_json(provenance->scenario),
      json_object(provenance->inputs, &InputHash::path, &InputHash::hash),
      to_json(provenance->coupling),
      provenance->start ? Value(provenance->start->time_since_epoch().count()) : Value(),
      provenance->until.ns(),
      to_json(provenance->overrides)};
  std::string bytes;
  encode(bytes, Value::list(columns));
  const std::string hash = to_hex(hash_bytes(bytes));

  provenance_key_ = found_key(find_provenance_.with(hash));
  if (provenance_key_ == 0) {
    Statement insert(database_, "INSERT INTO provenances VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    insert.with(hash);
    int parameter = 1;
    for (const Value& column : columns) insert.bind(++parameter, column);
    insert.run();
    provenance_key_ = database_.last_key();
  }
  provenance_ = provenance;
  return provenance_key_;
}

const std::vector<std::int64_t>& Tables::port_keys(
    const std::shared_ptr<const std::vector<Trace::Port>>& ports) {
  if (ports == ports_) return port_keys_;
  port_keys_.assign(ports->size(), 0);
  for (std::size_t i = 0; i < ports->size(); ++i) {
    const Trace::Port& port = (*ports)[i];
    port_keys_[i] = found_key(find_port_.with(port.source, port.name));
    if (port_keys_[i] != 0) continue;
    Statement(database_, "INSERT INTO ports VALUES (NULL, ?, ?)").with(port.source, port.name).run();
    port_keys_[i] = database_.last_key();
  }
  ports_ = ports;
  return port_keys_;
}

std::int64_t Tables::insert_run(const RunInfo& info) {
  const bool alone = info.analysis == 0;
  insert_run_
      .with(provenance_key(info.provenance), info.seed, info.replication,
            info.factors.is_none() ? "{}" : to_json(info.factors), alone ? Value() : info.analysis,
            alone ? Value() : info.point, info.debug ? info.debug->from.ns() : Value(),
            info.debug ? info.debug->to.ns() : Value())
      .run();
  return database_.last_key();
}

void Tables::insert_rows(std::int64_t run, std::int64_t seq, const Trace& trace) {
  if (seq == 0 && trace.ports) {
    std::vector<Field> intervals;
    for (const Trace::Port& port : *trace.ports) intervals.push_back({port.path(), port.every.ns()});
    set_recorded_.with(Value::record(std::move(intervals)), run).run();
  }
  if (trace.rows.empty()) return;
  const std::vector<std::int64_t>& ports = port_keys(trace.ports);
  std::int64_t key = schema::first_key(run) + seq;
  // SQLite gives a row without a key the one after the highest, and then need not search for its place.
  const bool is_last =
      trace.rows.size() > rows_per_insert && database_.number("SELECT max(rowid) FROM messages") < key;
  std::string_view texts = trace.texts;
  for (std::span rows(trace.rows); !rows.empty();) {
    const std::size_t count = rows.size() >= rows_per_insert ? rows_per_insert : 1;
    const bool keyed = count == 1 || !is_last || rows.size() == trace.rows.size();
    Statement& insert = count == 1 ? insert_row_ : keyed ? insert_many_rows_ : append_many_rows_;
    insert.reset();
    int parameter = 0;
    for (const Trace::Row& row : rows.first(count)) {
      if (keyed) insert.bind(++parameter, key);
      ++key;
      insert.bind(++parameter, row.tag.time.ns());
      insert.bind(++parameter, static_cast<std::int64_t>(row.tag.microstep));
      insert.bind(++parameter, ports[row.port]);
      row.text_size == 0 ? insert.bind(++parameter, row.value)
                         : insert.lend(++parameter, texts.substr(0, row.text_size));
      texts.remove_prefix(row.text_size);
    }
    insert.run();
    rows = rows.subspan(count);
  }
}

void Tables::insert_event(std::int64_t run, std::int64_t seq, const DebugEvent& event) {
  insert_event_
      .with(schema::first_key(run) + seq, event.tag.time.ns(), event.tag.microstep, event.what, event.place,
            to_json(event.value))
      .run();
}

void Tables::insert_measures(std::int64_t run, std::span<const Measured> measures) {
  std::int64_t position = 0;
  for (const Measured& measure : measures) {
    insert_measure_.with(run, position++, measure.name, or_none(measure.value), measure.unit).run();
  }
}

void Tables::end_run(std::int64_t run, const RunResult& result) {
  const Outcome& outcome = result.outcome;
  end_run_
      .with(std::string(to_string(outcome.status)), outcome.time.ns(), outcome.digest, outcome.undelivered,
            outcome.failure ? outcome.failure->what() : Value(), result.wall_seconds,
            json_object(result.wall_times, &WallTime::simulator, &WallTime::seconds), run)
      .run();
  end_heartbeat_.with(run).run();
}

void Tables::confirm(std::int64_t run) {
  Statement(database_, "INSERT OR REPLACE INTO heartbeats VALUES (?, ?, ?, strftime('%s'))")
      .with(run, host_, ::getpid())
      .run();
}

void Tables::abandon(std::int64_t run) {
  Statement(database_, "UPDATE run_records SET status = 'failed', failure = ? WHERE run = ?")
      .with(schema::abandoned, run)
      .run();
  end_heartbeat_.with(run).run();
}

void Tables::abandon_orphans() {
  std::vector<std::int64_t> orphans;
  Statement query(database_, "SELECT run, process FROM heartbeats WHERE host = ?");
  for (query.with(host_); query.next();) {
    const bool gone = ::kill(static_cast<pid_t>(query.integer(1)), 0) != 0 && errno == ESRCH;
    if (gone) orphans.push_back(query.integer(0));
  }
  for (const std::int64_t run : orphans) abandon(run);
}

std::int64_t Tables::open_analysis(const Analysis& analysis, bool fresh) {
  const char* kind = analysis.kind == Analysis::Kind::study ? "study" : "search";
  if (fresh) {
    Statement(database_,
              "UPDATE analyses SET identity = identity || '.' || analysis WHERE kind = ? AND identity = ?")
        .with(kind, analysis.identity)
        .run();
  }
  Statement(database_,
            "INSERT INTO analyses (kind, identity, definition) VALUES (?, ?, ?) "
            "ON CONFLICT (kind, identity) DO UPDATE SET definition = excluded.definition")
      .with(kind, analysis.identity, to_json(analysis.definition))
      .run();
  Statement query(database_, "SELECT analysis FROM analyses WHERE kind = ? AND identity = ?");
  return found_key(query.with(kind, analysis.identity));
}

void Tables::conclude(std::int64_t analysis, const Value& answer) {
  Statement(database_, "UPDATE analyses SET answer = ? WHERE analysis = ?")
      .with(to_json(answer), analysis)
      .run();
}

void Tables::forget() {
  provenance_.reset();
  ports_.reset();
}

}  // namespace simweft::results
