#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/results/run.hpp"

namespace simweft {

namespace results {
class Database;
}

/// A run as the file holds it.
struct StoredRun {
  std::int64_t run = 0;
  RunInfo info;
  /// Nothing while it is running. A run whose process was killed has failed.
  std::optional<Status> status;
  Time time;
  std::string digest;
  std::uint64_t undelivered = 0;
  /// Why it failed, with the simulator and the time.
  std::string failure;
  std::vector<Measured> measures;
  double wall_seconds = 0;
  std::vector<WallTime> wall_times;
  /// The product's version, and when the run was stored (ISO 8601, UTC).
  std::string version;
  std::string created;
};

/// "running", "finished", "failed" or "interrupted".
inline std::string_view status_word(const StoredRun& run) {
  return run.status ? to_string(*run.status) : "running";
}

/// Reads a results file, also while runs write to it. It serves one thread at a time.
class ResultsReader {
 public:
  /// Throws an InputError if the file is missing, is not a results file or has a newer format.
  explicit ResultsReader(const std::string& path);
  ~ResultsReader();

  const std::string& path() const;

  /// The number of the newest run. Throws an InputError if there is none.
  std::int64_t latest_run() const;
  /// Throws an InputError if there is no such run.
  StoredRun run(std::int64_t number) const;
  /// The runs of the whole file, by their numbers; or those of one analysis, with only the latest attempt at
  /// each point and replication.
  std::vector<StoredRun> runs(std::optional<std::int64_t> analysis = {}) const;
  Analysis analysis(std::int64_t number) const;

  /// Every port that any run of the file records. A cursor gives positions in this list.
  std::vector<Trace::Port> ports() const;
  /// Which of these match any of the patterns; all, if there is no pattern. Throws an InputError for a
  /// pattern that matches none.
  std::vector<bool> ports_matching(std::span<const std::string> patterns) const;
  /// A record of the ports that a run records, each with the nanoseconds by which it is thinned.
  Value recorded(std::int64_t run) const;

  /// Gives a run's debug events one by one, and then nothing. It must not outlive the reader.
  std::function<std::optional<DebugEvent>()> debug_trace(std::int64_t run) const;

  /// Walks over a run's rows in the order of `seq`, in constant memory. It must not outlive the reader.
  class Cursor {
   public:
    Cursor(Cursor&&) noexcept;
    ~Cursor();

    /// Moves to the next row, or returns false at the end and from then on.
    bool next();
    Tag tag() const;
    std::uint32_t port() const;
    /// As SQL holds it: an integer, a float, a string (JSON for a record or a list), bytes or none.
    Value value() const;

   private:
    friend ResultsReader;
    struct State;
    explicit Cursor(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
  };
  Cursor trace(std::int64_t run) const;

  /// While it lives, the reader sees the file as it was when it was made, whatever runs add.
  class Snapshot {
   public:
    explicit Snapshot(const ResultsReader& reader);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot();

   private:
    Cursor held_;
  };

 private:
  std::unique_ptr<results::Database> database_;
};

}  // namespace simweft
