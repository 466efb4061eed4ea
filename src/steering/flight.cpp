#include "flight.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/convert.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/setting_of.hpp"
#include "simweft/results/reader.hpp"

namespace simweft {
namespace {

const Trace::Port& interventions_port() {
  static const Trace::Port port{"host", "interventions"};
  return port;
}

/// JSON, or else plain text, read as a scenario's value of that type is.
Value read_typed(const std::string& text, const Type& type) {
  Value written = text;
  if (text.find_first_of("{[\"") == 0) {
    written = parse_json(text);
  } else if (type.kind != Kind::string) {
    Problems().attempt({}, [&] { written = parse_json(text); });
  }
  Problems problems;
  const std::optional<Value> value = read_setting(setting_of(written, {}), type, problems);
  problems.throw_if_any();
  return conform(*value, type);
}

}  // namespace

std::vector<Intervention> read_interventions(const ResultsReader& results, std::int64_t run) {
  const std::vector<Trace::Port> ports = results.ports();
  const auto port = std::ranges::find(ports, interventions_port().path(), &Trace::Port::path);
  std::vector<Intervention> found;
  if (port == ports.end()) return found;
  for (auto cursor = results.trace(run); cursor.next();) {
    if (cursor.port() != port - ports.begin()) continue;
    const Value row = parse_json(cursor.value().text());
    found.push_back({cursor.tag().time, row.at("port").text(), row.at("value").text()});
  }
  return found;
}

namespace steering {

Flight::Flight(const Pilot::Parts& parts, const BusOptions& options, Checkpoint::Origin origin)
    : parts(parts),
      bus(parts.scheme, parts.monitor, options),
      until(origin.until),
      origin_(std::move(origin)) {}

void Flight::send(const std::string& port, const std::string& value) {
  const Endpoint input = parts.scheme.input(port);
  const std::string path = parts.scheme.input_path(input);
  bus.inject(input, read_typed(value, parts.scheme.input_port(input).type));
  parts.recorder.note(interventions_port(), {now()}, Value::record({{"port", path}, {"value", value}}));
}

void Flight::save(const std::string& path) {
  Value state = bus.save();
  parts.recorder.flush();
  if (!rows.results.empty() && rows.created.empty())
    rows.created = ResultsReader(rows.results).run(rows.run).created;
  write_checkpoint(path,
                   {origin_, rows, done(), std::move(state), parts.measures.save(), parts.recorder.save()});
}

void Flight::restore(const Checkpoint& checkpoint) {
  const Checkpoint::Origin& saved = checkpoint.origin;
  if (saved.fingerprint != origin_.fingerprint) {
    throw Error(fmt::format("the checkpoint is of another scenario, or {} has changed since", saved.scenario),
                "to ask \"what if\", change [parameters] or use --set");
  }
  if (saved.seed != origin_.seed || saved.replication != origin_.replication) {
    throw Error(fmt::format("the checkpoint holds the random streams of seed {}, replication {}", saved.seed,
                            saved.replication),
                "leave the seed and the replication as they were");
  }
  if (until < checkpoint.time) {
    throw Error(
        fmt::format("the checkpoint is from {}, which is past the run's end", position_text(checkpoint.time)),
        "give a later --until");
  }
  bus.restore(checkpoint.bus);
  parts.measures.restore(checkpoint.measures);
  parts.recorder.restore(checkpoint.recorder);
  start();
}

void Flight::inherit_rows(const Checkpoint& checkpoint) {
  if (parts.recorder.inherited() == 0) return;
  // The results may have moved, and then are most likely where this run's go.
  for (const std::string& path : {checkpoint.rows.results, rows.results}) {
    std::optional<ResultsReader> reader;
    bool same = false;
    Problems().attempt(
        {}, [&] { same = reader.emplace(path).run(checkpoint.rows.run).created == checkpoint.rows.created; });
    if (same) return parts.recorder.inherit(*reader, checkpoint.rows.run);
  }
  parts.monitor.log("checkpoint", fmt::format("run {} is no longer in {}, so this run's trace starts {}",
                                              checkpoint.rows.run, checkpoint.rows.results,
                                              position_text(checkpoint.time)));
}

std::string position_text(Time done) {
  return done.ns() % 10 == 9 || done == -1ns ? "before " + to_string(done + 1ns) : "after " + to_string(done);
}

}  // namespace steering
}  // namespace simweft
