#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "subject.hpp"

namespace simweft::report {

/// A recorded message. Records and lists have been read back from their JSON.
struct Row {
  /// A position in ResultsReader::ports().
  std::uint32_t port = 0;
  Time time;
  Value value;
};

/// Reduces traces to the data of one section of the page. All collectors share one pass over each run.
class Collector {
 public:
  virtual ~Collector() = default;

  /// Returns whether it wants the rows of this run, which belongs to the design point at that position.
  /// Runs come by point, then by replication.
  virtual bool begin_run(std::size_t point, const StoredRun& run) = 0;
  virtual void take(const Row& row) = 0;
  virtual void end_run() {}

  /// The key and the content of its part of the page's `data`.
  virtual Field result() = 0;
};

/// Series and replays are of the first so many design points.
inline constexpr std::size_t most_drawn_points = 16;

/// What every collector is made from. It outlives them.
struct Source {
  Source(const Subject& reported, std::vector<Trace::Port> recorded);

  const Subject& subject;
  std::vector<Trace::Port> ports;
  /// For each port, whether it tells a network's history.
  std::vector<bool> is_history;

  std::optional<std::uint32_t> find(std::string_view source, std::string_view name) const;
  /// Whether this run stands for its design point where only one can be shown.
  bool replays(std::size_t point, const StoredRun& run) const;
};

/// Numbers the distinct values that it is given, so that the page holds each once.
class Catalogue {
 public:
  std::size_t position_of(const Value& value);
  Value list() const { return Value::list(values_); }

 private:
  std::unordered_map<std::string, std::size_t> positions_;
  std::vector<Value> values_;
};

/// None if `record` is no record or lacks the field.
const Value& field_of(const Value& record, std::string_view name);
std::optional<double> number_in(const Value& record, std::string_view name);
/// A list's items, or else the value alone.
std::span<const Value> items_of(const Value& value);
/// A string as it is, none as nothing, and anything else as JSON.
std::string label_of(const Value& value);

/// Cuts the times from 0 to `end` into equal slots.
class Slots {
 public:
  Slots(Time end, std::size_t count)
      : count_(count),
        per_ns_(static_cast<double>(count) / static_cast<double>(std::max<std::int64_t>(end.ns(), 1))) {}

  /// How many slots lie before `time`, with a fraction.
  double place(Time time) const { return static_cast<double>(time.ns()) * per_ns_; }
  std::size_t slot(Time time) const { return std::min(static_cast<std::size_t>(place(time)), count_ - 1); }
  double seconds(double place) const { return place / per_ns_ / 1e9; }

 private:
  std::size_t count_;
  double per_ns_;
};

std::unique_ptr<Collector> collect_series(const Source& source);
std::unique_ptr<Collector> collect_tracks(const Source& source);
std::unique_ptr<Collector> collect_switches(const Source& source);
std::unique_ptr<Collector> collect_networks(const Source& source);
std::unique_ptr<Collector> collect_messages(const Source& source);

}  // namespace simweft::report
