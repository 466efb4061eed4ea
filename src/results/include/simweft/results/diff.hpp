#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/results/reader.hpp"

namespace simweft {

/// Something that differs between two runs, A and B. A side is nothing if that run lacks it.
struct Change {
  std::string name;
  std::optional<Value> a;
  std::optional<Value> b;
};

/// The innermost fields and items in which two values differ, named by their paths: `links[2].delay`.
std::vector<Change> changes_between(const Value& a, const Value& b);

/// Where two sequences of events first differ.
struct Parting {
  /// The last few events that they share.
  std::vector<DebugEvent> before;
  /// The first few of each from there on; none if it has no more.
  std::vector<DebugEvent> a;
  std::vector<DebugEvent> b;

  /// That of the earlier of the first two events.
  Tag tag() const;
};

/// Why two runs differ.
struct RunDiff {
  StoredRun a;
  StoredRun b;
  /// The resolved scenarios' keys, and `seed`, `replication` and `version`.
  std::vector<Change> settings;
  /// Hashes by path. A file that lies in another folder with the same name and content has not changed.
  std::vector<Change> inputs;
  std::vector<Change> measures;

  /// Messages are compared until one of the runs ends, on the ports that both record alike.
  std::vector<std::string> ports_left_out;
  std::uint64_t equal_messages = 0;
  std::optional<Parting> messages;

  /// The times for which both runs have a debug trace, and where these part.
  std::optional<TimeWindow> debugged;
  std::optional<Parting> debug;

  /// Whether both finished and sent the same messages, recorded or not.
  bool same_messages() const;
};

/// Reads the traces in constant memory, and only as far as they agree. Throws an InputError for an unknown
/// run.
RunDiff diff_runs(const ResultsReader& file_a, std::int64_t run_a, const ResultsReader& file_b,
                  std::int64_t run_b);

}  // namespace simweft
