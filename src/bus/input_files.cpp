#include <fmt/format.h>

#include <filesystem>

#include "simweft/bus/blueprint.hpp"

namespace simweft {

namespace fs = std::filesystem;

std::optional<std::string> InputFiles::find(const Setting& setting, Problems& problems) {
  const auto given = read_setting(setting, {Kind::string}, problems);
  if (!given) return std::nullopt;
  const fs::path name = given->text();
  const bool from_file = setting.at.line != 0;
  fs::path path = (from_file ? fs::path(setting.at.file.str()).parent_path() : fs::path(folder_)) / name;
  std::error_code ignored;
  if (!from_file && fs::exists(name, ignored)) {
    if (fs::exists(path, ignored) && !fs::equivalent(name, path, ignored)) {
      problems.add(setting.at,
                   fmt::format("{} names one file in the current folder and another beside the scenario",
                               in_quotes(given->text())),
                   "give its full path");
      return std::nullopt;
    }
    path = name;
  }
  if (!fs::is_regular_file(path, ignored)) {
    problems.add(setting.at, fmt::format("there is no file {}", in_quotes(path.string())));
    return std::nullopt;
  }
  add(path);
  return path;
}

std::optional<std::string> InputFiles::find(Section& section, std::string_view key) {
  const Setting* setting = section.get(key, Section::Need::required);
  return setting == nullptr ? std::nullopt : find(*setting, section.problems());
}

void InputFiles::add(const std::string& path) {
  if (known_.insert(path).second) paths_.push_back(path);
}

}  // namespace simweft
