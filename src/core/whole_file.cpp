#include "simweft/core/whole_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "simweft/core/error.hpp"

namespace simweft {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const std::string& path) {
  throw Error(fmt::format("cannot write {}: {}", path, last_system_error()));
}

/// `path` is the name for messages.
void write_stream(const std::string& target, const std::string& path,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream file(target, std::ios::binary);
  if (!file) throw InputError({{path}, "cannot write the file: " + last_system_error()});
  try {
    write(file);
    file.close();
  } catch (const Error&) {
    // A writer that met a full disk knows neither the file's name nor the cause.
    if (file) throw;
  }
  if (!file) fail_to_write(path);
}

bool sync_to_disk(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = ::fsync(descriptor) == 0;
  return ::close(descriptor) == 0 && synced;
}

/// Whether `path` is /dev/stdout or the like, behind which may be a file that the shell holds open.
bool names_a_descriptor(const fs::path& path) {
  const fs::path folder = path.lexically_normal().parent_path();
  return folder == "/dev" || folder == "/dev/fd" || folder.native().starts_with("/proc/");
}

}  // namespace

void write_whole_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  std::error_code ignored;
  const fs::file_status present = fs::status(path, ignored);
  const bool replaces = fs::is_regular_file(present) && !names_a_descriptor(path);
  // To rename onto a device or a pipe would replace the thing itself.
  if (!replaces && fs::exists(fs::symlink_status(path, ignored))) return write_stream(path, path, write);
  const std::string target = replaces ? fs::canonical(path, ignored).string() : path;
  const std::string draft = fmt::format("{}.{}.part", target, ::gettid());
  try {
    write_stream(draft, path, write);
    if (!sync_to_disk(draft)) fail_to_write(path);
    if (replaces) fs::permissions(draft, present.permissions(), ignored);
    if (std::rename(draft.c_str(), target.c_str()) != 0) fail_to_write(path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

}  // namespace simweft
