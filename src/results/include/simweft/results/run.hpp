#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simweft/bus/bus.hpp"

namespace simweft {

/// An input file and the hash of its content.
struct InputHash {
  std::string path;
  std::string hash;
};

/// Reads each file once. Throws an Error for one that cannot be read.
std::vector<InputHash> hash_files(std::span<const std::string> paths);

/// A coupling scheme as results keep it, without the simulators that the bus added for links:
/// `{simulators: [{name, step, inputs, outputs}], links: [{from, output, to, input, delay}]}`, where each
/// port is `{name, type, unit, units}` with its fields' units in the last, and `step` and `delay` are text,
/// empty if there is none.
Value describe_coupling(const CouplingScheme& scheme);

/// What a run was made from, whatever its seed. Runs that share one store it once.
struct Provenance {
  /// The scenario's file.
  std::string path;
  /// The scenario with its includes, variants, parameters and overrides resolved: a Setting's value().
  Value scenario;
  std::vector<InputHash> inputs;
  /// From describe_coupling(), or none if the simulators could not be made.
  Value coupling;
  /// The date of time 0, if there is one.
  std::optional<Date> start;
  Time until;
  /// The overrides that were laid over the file: a list of `{name, value}`.
  Value overrides = Value::list({});
};

/// The unit of each output port that has one, by "simulator.port", and of each such field of a record, by
/// "simulator.port.field".
using PortUnits = std::map<std::string, std::string>;
PortUnits port_units(const Provenance& provenance);

/// The times `from` to `to`, inclusive.
struct TimeWindow {
  Time from;
  Time to;

  bool holds(Time time) const { return time >= from && time <= to; }
};

/// What is known of a run before it starts.
struct RunInfo {
  /// Never null.
  std::shared_ptr<const Provenance> provenance;
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  /// A record of the factors' values, or none.
  Value factors;
  /// The study or search that it belongs to, or 0, and the position of its design point there.
  std::int64_t analysis = 0;
  std::int64_t point = 0;
  /// The times for which it keeps a debug trace.
  std::optional<TimeWindow> debug;
};

/// A measure's value. A measure with groups gives one for each: `rain[2012]`, `rain[2013]`.
struct Measured {
  std::string name;
  /// Finite, or nothing for null.
  std::optional<double> value;
  std::string unit;
};

/// How long one simulator was at work.
struct WallTime {
  std::string simulator;
  double seconds = 0;
};

/// What is known of a run once it has ended.
struct RunResult {
  Outcome outcome;
  std::vector<Measured> measures;
  /// The whole run's wall time, and the simulators' shares of it.
  double wall_seconds = 0;
  std::vector<WallTime> wall_times;
};

/// Recorded messages, in the order in which they were sent.
struct Trace {
  struct Port {
    std::string source;
    std::string name;
    /// The interval by which it is thinned, or zero.
    Duration every;

    std::string path() const { return source + "." + name; }
  };
  struct Row {
    Tag tag;
    /// A position in `ports`.
    std::uint32_t port = 0;
    /// If not zero, the value is that many bytes of `texts`, which follow those of the rows before.
    std::uint32_t text_size = 0;
    Value value;
  };

  std::shared_ptr<const std::vector<Port>> ports;
  std::vector<Row> rows;
  /// A recorder that streams puts strings, and records and lists as JSON, here. The writer's thread then has
  /// nothing to convert, and nothing of the run's thread to free.
  std::string texts;
};

/// An entry of a debug trace.
struct DebugEvent {
  Tag tag;
  /// "sent", "delivered", "dropped", "undelivered" or "state".
  std::string what;
  /// A port, a link or a simulator.
  std::string place;
  Value value;

  friend bool operator==(const DebugEvent&, const DebugEvent&) = default;
};

/// A study or a search. Its runs name it in RunInfo::analysis.
struct Analysis {
  enum class Kind : std::uint8_t { study, search };

  Kind kind = Kind::study;
  /// A hash of everything that decides its runs. An analysis with the same identity carries on from this one.
  std::string identity;
  /// What was asked: the `[study]` or `[solve]` table.
  Value definition;
  /// None until it has concluded. For a search, the report reads
  /// `{vary, unit, measure, threshold, target, verdict, value, low, high, runs, path}`: `verdict` is a
  /// sentence for the user, `value`, `low` and `high` are none without a crossing, and `path` lists
  /// `{value, mean, low, high, n, case}` in the order of the search.
  Value answer;
};

}  // namespace simweft
