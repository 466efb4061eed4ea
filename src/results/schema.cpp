#include "schema.hpp"

#include <fmt/format.h>

namespace simweft::results::schema {

std::string definition() {
  // `seed` and `value` have no type, so that SQLite never turns a large unsigned number's digits into a
  // float.
  return fmt::format(R"(
PRAGMA application_id = {application_id};
PRAGMA user_version = {format};

CREATE TABLE provenances (
  provenance INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, version TEXT NOT NULL, path TEXT NOT NULL,
  scenario TEXT NOT NULL, inputs TEXT NOT NULL, coupling TEXT NOT NULL, start_ns INTEGER,
  until_ns INTEGER NOT NULL, overrides TEXT NOT NULL);

CREATE TABLE analyses (
  analysis INTEGER PRIMARY KEY, kind TEXT NOT NULL, identity TEXT NOT NULL, definition TEXT NOT NULL,
  answer TEXT, UNIQUE (kind, identity));

CREATE TABLE run_records (
  run INTEGER PRIMARY KEY, provenance INTEGER NOT NULL REFERENCES provenances, seed NOT NULL,
  replication INTEGER NOT NULL, factors TEXT NOT NULL, analysis INTEGER REFERENCES analyses, point INTEGER,
  created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), status TEXT NOT NULL, time_ns INTEGER,
  digest TEXT, undelivered INTEGER, failure TEXT, wall_seconds REAL, wall_times TEXT,
  recorded TEXT, debug_from_ns INTEGER, debug_to_ns INTEGER);

CREATE TABLE heartbeats (
  run INTEGER PRIMARY KEY REFERENCES run_records, host TEXT NOT NULL, process INTEGER NOT NULL,
  seen INTEGER NOT NULL);

CREATE TABLE measure_values (
  run INTEGER REFERENCES run_records, position INTEGER, name TEXT NOT NULL, value REAL, unit TEXT NOT NULL,
  PRIMARY KEY (run, position)) WITHOUT ROWID;

CREATE TABLE ports (id INTEGER PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL, UNIQUE (source, name));

CREATE TABLE messages (
  key INTEGER PRIMARY KEY, time_ns INTEGER, microstep INTEGER, port INTEGER REFERENCES ports, value);

CREATE TABLE debug_events (
  key INTEGER PRIMARY KEY, time_ns INTEGER, microstep INTEGER, event TEXT, place TEXT, value TEXT);

CREATE VIEW run_details AS
  SELECT run, CASE WHEN lost THEN 'failed' ELSE status END AS status, seed, replication, factors, digest,
         time_ns, undelivered, CASE WHEN lost THEN '{abandoned}' ELSE failure END AS failure,
         analysis, point, wall_seconds, wall_times, created, recorded, debug_from_ns, debug_to_ns,
         provenance, version, path, scenario, inputs, coupling, start_ns, until_ns, overrides
  FROM (SELECT *, seen < strftime('%s') - {silence} AS lost FROM run_records LEFT JOIN heartbeats USING (run))
  JOIN provenances USING (provenance);

CREATE VIEW runs AS SELECT run, status, seed, replication, factors, digest FROM run_details;

CREATE VIEW trace AS
  SELECT run, key - (run << {seq_bits}) AS seq, messages.time_ns, microstep, source, ports.name AS port, value
  FROM run_records
  CROSS JOIN messages ON key >= (run << {seq_bits}) AND key < ((run + 1) << {seq_bits})
  CROSS JOIN ports ON ports.id = messages.port;

CREATE VIEW debug AS
  SELECT run, key - (run << {seq_bits}) AS seq, debug_events.time_ns, microstep, event, place, value
  FROM run_records
  CROSS JOIN debug_events ON key >= (run << {seq_bits}) AND key < ((run + 1) << {seq_bits});

CREATE VIEW measures AS SELECT run, name, value FROM measure_values;
)",
                     fmt::arg("application_id", application_id), fmt::arg("format", format),
                     fmt::arg("abandoned", abandoned), fmt::arg("silence", silence.count()),
                     fmt::arg("seq_bits", seq_bits));
}

}  // namespace simweft::results::schema
