#include "database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <thread>
#include <utility>

#include "schema.hpp"
#include "simweft/core/json.hpp"

namespace simweft::results {
namespace {

constexpr auto notice_after = 2s;
constexpr auto give_up_after = 10min;

/// Zero for a file that is missing.
std::int64_t size_on_disk(const std::string& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  return error ? 0 : static_cast<std::int64_t>(size);
}

Error foreign_file() {
  return Error("this is not a Simweft results file", "it was left as it is; name another file");
}

}  // namespace

void Database::Close::operator()(sqlite3* connection) const { sqlite3_close_v2(connection); }

Database::Database(std::string path, Access access, Monitor* monitor)
    : path_(std::move(path)), file_(std::filesystem::current_path() / path_), monitor_(monitor) {
  try {
    open(access);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    const bool foreign = connection_ && sqlite3_errcode(connection_.get()) == SQLITE_NOTADB;
    const Error cause = foreign ? foreign_file() : error;
    throw InputError(Problem{{path_}, cause.message(), cause.hint()});
  }
}

void Database::open(Access access) {
  std::error_code ignored;
  const auto status = std::filesystem::status(file_, ignored);
  if (exists(status) && !is_regular_file(status)) throw foreign_file();
  const bool had_content = size_on_disk(file_) > 0;
  const bool had_log = size_on_disk(file_ + "-wal") > 0;

  // A reader asks for write access too, to tidy up after a killed run. It falls back to reading alone.
  if (!connect(access == Access::write ? SQLITE_OPEN_CREATE : 0)) {
    throw Error(fmt::format("cannot open the results file: {}",
                            std::strerror(sqlite3_system_errno(connection_.get()))));
  }
  sqlite3* connection = connection_.get();
  sqlite3_busy_handler(
      connection,
      [](void* self, int attempt) { return static_cast<Database*>(self)->keep_waiting(attempt) ? 1 : 0; },
      this);
  // Closing would fold another program's log into its file.
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log ? 1 : 0, nullptr);
  if (is_new(had_content) && access == Access::read) throw foreign_file();
  sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  if (access == Access::write) prepare_to_write();
}

bool Database::connect(int flags) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(file_.c_str(), &connection,
                                   flags | SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  return code == SQLITE_OK;
}

/// Whether the database is empty. Throws an Error if it holds anything but results that this version reads.
bool Database::is_new(bool had_content) {
  Statement header(*this,
                   "SELECT application_id, user_version, page_count, (SELECT count(*) FROM sqlite_master) "
                   "FROM pragma_application_id, pragma_user_version, pragma_page_count");
  header.next();
  const std::int64_t application = header.integer(0);
  const std::int64_t format = header.integer(1);
  // SQLite takes a file of one byte for an empty one.
  const bool misread = had_content && header.integer(2) == 0;
  if (application == 0 && format == 0 && header.integer(3) == 0 && !misread) return true;
  if (application != schema::application_id) throw foreign_file();
  if (format > schema::format) {
    throw Error(
        fmt::format("the results have format {}, and this version knows format {}", format, schema::format),
        "use a newer Simweft, or name another file");
  }
  return false;
}

void Database::prepare_to_write() {
  if (sqlite3_db_readonly(connection_.get(), "main") != 0) {
    throw Error("the results file is read-only", "name another file");
  }
  // The cache's KiB become a count of pages at once, so the size of a page comes first. Rows are only
  // appended, so a larger cache would fill with pages that nobody reads again.
  execute("PRAGMA synchronous = NORMAL; PRAGMA page_size = 8192; PRAGMA cache_size = -4096");
  // SQLite does not wait for this lock by itself.
  int code = SQLITE_BUSY;
  for (int attempt = 0; code == SQLITE_BUSY && (attempt == 0 || keep_waiting(attempt)); ++attempt) {
    if (attempt == 0) waiting_since_ = std::chrono::steady_clock::now();
    code = sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
  }
  check(code);
  folder_.emplace(connection_.get(), file_);
  transaction([&] {
    if (is_new(false)) execute(schema::definition().c_str());
  });
}

Database::~Database() {
  folder_.reset();
  // Only a connection that is alone can end the log. Two that close at the same moment each see the other, so
  // they let go and try again at different times.
  for (int attempt = 1; attempt <= 3; ++attempt) {
    sqlite3_busy_handler(connection_.get(), nullptr, nullptr);
    const int code =
        sqlite3_exec(connection_.get(), "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
    if (code != SQLITE_BUSY) return;
    connection_.reset();
    std::this_thread::sleep_for(attempt * (1 + ::gettid() % 7) * 500us);
    if (!connect(0)) return;
  }
}

bool Database::keep_waiting(int attempt) noexcept {
  const auto now = std::chrono::steady_clock::now();
  if (attempt == 0) waiting_since_ = now;
  if (now - waiting_since_ > give_up_after) return false;
  if (monitor_ != nullptr && now - waiting_since_ > notice_after) {
    if (monitor_->interrupted()) return false;
    if (!std::exchange(told_of_wait_, true)) {
      monitor_->log("results", "waiting for another program to release " + path_);
    }
  }
  std::this_thread::sleep_for(1ms);
  return true;
}

int Database::check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
  if (code == SQLITE_BUSY && monitor_ != nullptr && monitor_->interrupted()) throw Interrupted();
  std::string cause = sqlite3_errmsg(connection_.get());
  if (const int system = sqlite3_system_errno(connection_.get()); code == SQLITE_IOERR && system != 0) {
    cause += fmt::format(" ({})", std::strerror(system));
  }
  throw Error(fmt::format("cannot use the results file {}: {}", path_, cause));
}

void Database::execute(const char* sql) {
  check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

std::int64_t Database::number(const char* sql) {
  Statement query(*this, sql);
  return query.next() ? query.integer(0) : 0;
}

std::int64_t Database::last_key() const { return sqlite3_last_insert_rowid(connection_.get()); }

void Database::roll_back() noexcept {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  // The log is then written from its start again, which needs no new room.
  if (folder_) folder_->fold_now();
}

void Database::require_room(std::int64_t pages_before) {
  constexpr std::int64_t reserve = std::int64_t{128} * 1024;
  const std::int64_t page = number("PRAGMA page_size");
  const std::int64_t size = number("PRAGMA page_count") * page;
  // New pages go to the log first, and later to the file, with those that the log holds already.
  const std::int64_t needed = (size - pages_before * page) + (size - size_on_disk(file_)) + reserve;
  std::error_code ignored;
  const std::filesystem::space_info disk = std::filesystem::space(file_, ignored);
  rlimit limit{};
  ::getrlimit(RLIMIT_FSIZE, &limit);
  // A file system that does not know its size reports none.
  const bool full = disk.capacity > 0 && std::cmp_less(disk.available, needed);
  if (full || std::cmp_less(limit.rlim_cur, size + reserve)) {
    throw Error(fmt::format("cannot write the results file {}: {}", path_,
                            full ? "the disk is full" : "it has reached the limit on a file's size"),
                "make room, or record less with `ports` and `every` in [record]");
  }
}

void Statement::Finalize::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

Statement::Statement(Database& database, std::string_view sql) : database_(&database) {
  sqlite3_stmt* statement = nullptr;
  database.check(sqlite3_prepare_v2(database.connection_.get(), sql.data(), static_cast<int>(sql.size()),
                                    &statement, nullptr));
  statement_.reset(statement);
}

void Statement::bind(int parameter, std::int64_t number) {
  sqlite3_bind_int64(statement_.get(), parameter, number);
}

void Statement::bind(int parameter, const Value& value) {
  sqlite3_stmt* statement = statement_.get();
  const auto bind_text = [&](const std::string& text) {
    database_->check(
        sqlite3_bind_text64(statement, parameter, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
  };
  switch (value.kind()) {
    case Kind::none:
      sqlite3_bind_null(statement, parameter);
      return;
    case Kind::boolean:
      return bind(parameter, std::int64_t{value.boolean()});
    case Kind::unsigned_integer:
      if (!std::in_range<std::int64_t>(value.unsigned_integer())) return bind_text(to_json(value));
      [[fallthrough]];
    case Kind::integer:
      return bind(parameter, value.integer());
    case Kind::real:
    case Kind::duration:
      sqlite3_bind_double(statement, parameter, value.number());
      return;
    case Kind::string:
    case Kind::enumeration:
      return bind_text(value.text());
    case Kind::bytes:
      database_->check(sqlite3_bind_blob64(statement, parameter, value.text().data(), value.text().size(),
                                           SQLITE_TRANSIENT));
      return;
    case Kind::list:
    case Kind::record:
    case Kind::variant:
      json_.clear();
      append_json(json_, value);
      return bind_text(json_);
  }
}

void Statement::lend(int parameter, std::string_view text) {
  database_->check(
      sqlite3_bind_text64(statement_.get(), parameter, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

// Past the end, SQLite would start again from the first row.
bool Statement::next() {
  ended_ = ended_ || database_->check(sqlite3_step(statement_.get())) == SQLITE_DONE;
  return !ended_;
}

void Statement::run() {
  while (next()) {
  }
  reset();
}

void Statement::reset() {
  sqlite3_reset(statement_.get());
  ended_ = false;
}

std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string Statement::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(statement_.get(), column)};
}

Value Statement::value(int column) const {
  switch (sqlite3_column_type(statement_.get(), column)) {
    case SQLITE_INTEGER:
      return integer(column);
    case SQLITE_FLOAT:
      return sqlite3_column_double(statement_.get(), column);
    case SQLITE_TEXT:
      return text(column);
    case SQLITE_BLOB:
      return Value::bytes(text(column));
    default:
      return {};
  }
}

}  // namespace simweft::results
