#include "archive.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>

#include "simweft/core/error.hpp"

namespace simweft::fmu {
namespace {

namespace fs = std::filesystem;

zip* open_zip(const std::string& path) {
  int code = 0;
  if (zip* opened = ::zip_open(path.c_str(), ZIP_RDONLY, &code)) return opened;
  zip_error_t error;
  ::zip_error_init_with_code(&error, code);
  const std::string cause = ::zip_error_strerror(&error);
  ::zip_error_fini(&error);
  if (code == ZIP_ER_NOENT || code == ZIP_ER_OPEN) throw Error("cannot open the FMU: " + cause);
  throw Error("the FMU is truncated, or is not a zip archive: " + cause, "copy or export it again");
}

/// Some exporters on Windows write backslashes.
std::string confined_name(std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path path = fs::path(name).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == "..") {
    throw Error(fmt::format("the FMU's entry {} would be unpacked outside its folder", in_quotes(name)));
  }
  return path;
}

}  // namespace

Archive::Archive(const std::string& path) : zip_(open_zip(path), ::zip_discard) {
  const std::int64_t count = ::zip_get_num_entries(zip_.get(), 0);
  if (count > most_entries)
    throw Error(fmt::format("the FMU has more than the limit of {} files", most_entries));
  std::uint64_t room = most_bytes;
  for (std::uint64_t index = 0; index < static_cast<std::uint64_t>(count); ++index) {
    zip_stat_t entry;
    if (::zip_stat_index(zip_.get(), index, 0, &entry) != 0) {
      throw Error(fmt::format("the FMU is damaged: {}", ::zip_strerror(zip_.get())));
    }
    if (entry.size > room) {
      throw Error(
          fmt::format("unpacked, the FMU would be larger than the limit of {} GiB", most_bytes >> 30));
    }
    room -= entry.size;
    entries_.push_back({confined_name(entry.name), index, entry.size});
  }
}

const Archive::Entry* Archive::find(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  return found == entries_.end() ? nullptr : &*found;
}

std::vector<std::string> Archive::folders_in(std::string_view parent) const {
  std::set<std::string> folders;
  for (const auto& [name, index, size] : entries_) {
    const std::size_t end = name.find('/', parent.size());
    if (name.starts_with(parent) && end != name.npos && !name.ends_with('/')) {
      folders.insert(name.substr(parent.size(), end - parent.size()));
    }
  }
  return {folders.begin(), folders.end()};
}

void Archive::stream(const Entry& entry, const std::function<void(std::string_view)>& take) const {
  const auto damaged = [&](const char* cause) {
    return Error(fmt::format("cannot unpack the FMU's entry {}: {}", in_quotes(entry.name), cause),
                 "copy or export it again");
  };
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(::zip_fopen_index(zip_.get(), entry.index, 0),
                                                               ::zip_fclose);
  if (!file) throw damaged(::zip_strerror(zip_.get()));
  std::array<char, 65536> block;
  std::uint64_t total = 0;
  while (const std::int64_t count = ::zip_fread(file.get(), block.data(), block.size())) {
    if (count < 0) throw damaged(::zip_file_strerror(file.get()));
    total += static_cast<std::uint64_t>(count);
    if (total > entry.size) throw damaged("it is larger than the archive says");
    take({block.data(), static_cast<std::size_t>(count)});
  }
}

std::string Archive::read(std::string_view name) const {
  const Entry* entry = find(name);
  if (entry == nullptr) {
    throw Error(fmt::format("the FMU has no {}", name),
                "it must lie at the top of the archive, in no folder");
  }
  if (entry->size > most_read_bytes) {
    throw Error(fmt::format("the FMU's {} is larger than the limit of {} MiB", name, most_read_bytes >> 20));
  }
  std::string content;
  stream(*entry, [&](std::string_view block) { content += block; });
  return content;
}

bool Archive::is_executable(const Entry& entry) const {
  std::uint8_t system = 0;
  std::uint32_t attributes = 0;
  ::zip_file_get_external_attributes(zip_.get(), entry.index, 0, &system, &attributes);
  return system == ZIP_OPSYS_UNIX && (attributes >> 16 & static_cast<unsigned>(fs::perms::owner_exec)) != 0;
}

void Archive::unpack(const std::string& folder) const {
  for (const Entry& entry : entries_) {
    const fs::path path = fs::path(folder) / entry.name;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (entry.name.ends_with('/') || entry.name == ".") continue;
    std::ofstream file(path, std::ios::binary);
    stream(entry, [&](std::string_view block) { file << block; });
    if (!file.flush()) {
      throw Error(fmt::format("cannot write {}: {}", in_quotes(path.string()),
                              std::generic_category().message(errno)),
                  "TMPDIR names the folder in which FMUs are unpacked");
    }
    if (is_executable(entry)) fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add, error);
  }
}

}  // namespace simweft::fmu
