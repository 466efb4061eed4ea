#pragma once

#include <future>
#include <string>

struct sqlite3;

namespace simweft::results {

/// Folds a results file's write-ahead log into the file (SQLite's "checkpoint") while a connection writes on.
/// Left to SQLite, the writer would do that itself, and spend a third of its time waiting for the disk.
///
/// Nothing depends on its success: what stays in the log is folded in later.
class LogFolder {
 public:
  /// Watches the commits of `writer`, which must outlive it.
  LogFolder(sqlite3* writer, std::string file);
  LogFolder(const LogFolder&) = delete;
  LogFolder& operator=(const LogFolder&) = delete;
  ~LogFolder();

  /// Folds in all that it can on this thread, so that the next transaction writes the log from its start.
  void fold_now() noexcept;

 private:
  void committed(int pages) noexcept;
  void fold_aside();

  sqlite3* writer_;
  std::string file_;
  /// Opened at the first need, and used only by the work that `folding_` stands for.
  sqlite3* own_ = nullptr;
  std::future<void> folding_;
};

}  // namespace simweft::results
