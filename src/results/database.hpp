#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "log_folder.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/core/value.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace simweft::results {

/// A connection to a results file. It serves one thread at a time, and waits for other programs' locks.
///
/// While anyone writes, the file has a write-ahead log, so that readers and writers do not block each other.
/// The last connection to close folds the log back in and leaves one plain file.
class Database {
 public:
  enum class Access : std::uint8_t { read, write };

  /// Throws an InputError, with the file untouched, unless it is a results file or, to write, a new one.
  Database(std::string path, Access access, Monitor* monitor = nullptr);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  const std::string& path() const { return path_; }

  /// Runs statements that take no parameters.
  void execute(const char* sql);
  /// The one number that a query gives.
  std::int64_t number(const char* sql);
  std::int64_t last_key() const;

  /// Does `work` in one transaction, which an exception rolls back.
  template <class Work>
  void transaction(Work&& work) {
    execute("BEGIN IMMEDIATE");
    try {
      work();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  /// In a transaction that began with `pages_before`: throws an Error unless the disk can take what it added
  /// and still has room to store that the run failed.
  void require_room(std::int64_t pages_before);

 private:
  friend class Statement;
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  void open(Access access);
  bool connect(int flags);
  bool is_new(bool had_content);
  void prepare_to_write();
  bool keep_waiting(int attempt) noexcept;
  void roll_back() noexcept;
  /// Throws the connection's error unless `code` reports success.
  int check(int code) const;

  std::string path_;
  /// Absolute, so that SQLite never takes it for a URI or for `:memory:`.
  std::string file_;
  Monitor* monitor_;
  std::chrono::steady_clock::time_point waiting_since_;
  bool told_of_wait_ = false;
  std::unique_ptr<sqlite3, Close> connection_;
  /// Only for a writer.
  std::optional<LogFolder> folder_;
};

/// A prepared statement. Parameters count from 1 and columns from 0, as in SQLite.
class Statement {
 public:
  Statement(Database& database, std::string_view sql);

  void bind(int parameter, std::int64_t number);
  /// As the natural SQL value: see docs/results.md.
  void bind(int parameter, const Value& value);
  /// Without a copy: the text must last until the statement has run.
  void lend(int parameter, std::string_view text);

  /// Starts afresh with these parameters.
  template <class... Parameters>
  Statement& with(const Parameters&... parameters) {
    reset();
    [[maybe_unused]] int position = 0;
    (bind(++position, Value(parameters)), ...);
    return *this;
  }

  /// Moves to the next row, or returns false at the end.
  bool next();
  /// Runs to the end.
  void run();
  void reset();

  std::int64_t integer(int column) const;
  /// Empty for NULL.
  std::string text(int column) const;
  Value value(int column) const;

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const;
  };

  Database* database_;
  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
  std::string json_;
  bool ended_ = false;
};

}  // namespace simweft::results
