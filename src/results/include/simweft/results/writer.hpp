#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "simweft/results/run.hpp"

namespace simweft {

/// Adds runs to a results file, on a thread of its own. Other processes may write to the file at the same
/// time. Every member may be called from any thread.
///
/// A call that only queues its work waits while the queue is full. If such work fails, as on a full disk, the
/// next call throws the Error.
class ResultsWriter {
 public:
  /// Opens the file or creates it. Throws an InputError, and leaves the file untouched, if it is not a
  /// results file, has a newer format or cannot be written. `monitor`, if given, must outlive the writer: it
  /// is told of a long wait for another program's lock, and may interrupt that wait.
  explicit ResultsWriter(const std::string& path, Monitor* monitor = nullptr);
  /// Writes what is queued, and marks as failed the runs that were begun and not ended.
  ~ResultsWriter();

  const std::string& path() const { return path_; }

  /// Stores a run as `running`, and returns its number.
  std::int64_t begin(const RunInfo& info);
  /// Queues more rows of a run that has begun.
  void append(std::int64_t run, Trace rows);
  /// Queues the next event of its debug trace.
  void append(std::int64_t run, DebugEvent event);
  /// Stores how a run ended, and returns its outcome as stored: failed, if any of its rows could not be
  /// written. It throws only if not even that can be stored.
  Outcome end(std::int64_t run, const RunResult& result);

  /// Queues a whole run, which is stored entirely or not at all. Many share one transaction, and they are
  /// numbered in the order of the calls.
  void add(RunInfo info, RunResult result, Trace trace = {});
  /// Returns once everything queued is in the file.
  void flush();

  /// The number of the analysis of this kind and identity, which is added if the file has none.
  /// ResultsReader::runs() then tells which of its runs are done. With `fresh` it is always added, and the
  /// earlier one keeps its runs under another identity.
  std::int64_t open_analysis(const Analysis& analysis, bool fresh = false);
  /// Stores an analysis's answer, after everything that is queued.
  void conclude(std::int64_t analysis, const Value& answer);

 private:
  std::string path_;
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft
