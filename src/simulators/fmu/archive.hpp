#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace simweft::fmu {

/// The zip file that an FMU comes in. Each member throws an Error if the file is damaged.
class Archive {
 public:
  static constexpr std::uint64_t most_bytes = std::uint64_t{4} << 30;
  /// Of an entry that is read into memory.
  static constexpr std::uint64_t most_read_bytes = 512 << 20;
  static constexpr std::int64_t most_entries = 200'000;

  /// Refuses an archive that is past a limit, or has an entry whose path leads out of it.
  explicit Archive(const std::string& path);

  bool has(std::string_view name) const { return find(name) != nullptr; }
  /// The names of the folders in `parent` that hold a file. `parent` ends with a slash.
  std::vector<std::string> folders_in(std::string_view parent) const;
  std::string read(std::string_view name) const;
  /// Writes plain files and folders only, so that no link can lead a later entry astray.
  void unpack(const std::string& folder) const;

 private:
  struct Entry {
    /// Relative and normal. That of a folder ends with a slash.
    std::string name;
    std::uint64_t index;
    std::uint64_t size;
  };

  const Entry* find(std::string_view name) const;
  void stream(const Entry& entry, const std::function<void(std::string_view)>& take) const;
  bool is_executable(const Entry& entry) const;

  std::unique_ptr<zip, void (*)(zip*)> zip_;
  std::vector<Entry> entries_;
};

}  // namespace simweft::fmu
