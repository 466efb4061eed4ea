#include "log_folder.hpp"

#include <sqlite3.h>

#include <chrono>
#include <exception>
#include <utility>

namespace simweft::results {
namespace {

/// In pages of 8 KiB. The log starts afresh only if all of it is folded in when a transaction begins, so a
/// writer that never pauses has to stop for that once the log is at its longest.
constexpr int log_worth_folding = 1000;
constexpr int longest_log = 4000;

}  // namespace

LogFolder::LogFolder(sqlite3* writer, std::string file) : writer_(writer), file_(std::move(file)) {
  const auto hook = [](void* self, sqlite3*, const char*, int pages) {
    static_cast<LogFolder*>(self)->committed(pages);
    return SQLITE_OK;
  };
  sqlite3_wal_hook(writer_, hook, this);
}

LogFolder::~LogFolder() {
  sqlite3_wal_hook(writer_, nullptr, nullptr);
  if (folding_.valid()) folding_.wait();
  sqlite3_close_v2(own_);
}

void LogFolder::fold_now() noexcept {
  if (folding_.valid()) folding_.wait();
  sqlite3_wal_checkpoint(writer_, nullptr);
}

void LogFolder::committed(int pages) noexcept {
  if (pages < log_worth_folding) return;
  if (pages >= longest_log) return fold_now();
  if (folding_.valid() && folding_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  try {
    folding_ = std::async(std::launch::async, [this] { fold_aside(); });
  } catch (const std::exception&) {
    fold_now();
  }
}

void LogFolder::fold_aside() {
  if (own_ == nullptr)
    sqlite3_open_v2(file_.c_str(), &own_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  if (sqlite3_exec(own_, "PRAGMA wal_checkpoint(PASSIVE)", nullptr, nullptr, nullptr) != SQLITE_OK) return;
  // SQLite syncs the file only once the whole log is in it, which would leave that wait to the writer.
  sqlite3_file* file = nullptr;
  sqlite3_file_control(own_, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
}

}  // namespace simweft::results
