#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "command.hpp"
#include "simweft/scenario/drafts.hpp"
#include "simweft/scenario/file.hpp"

namespace simweft::cli {
namespace {

struct StarterFile {
  std::string name;
  std::string text;
};

std::vector<StarterFile> starter_files() {
  std::string build =
#include "starter/CMakeLists.txt.inc"
      ;
  const std::string_view mark = "@PREFIX@";
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  build.replace(build.find(mark), mark.size(), prefix.string());
  return {
      {"CMakeLists.txt", build},
      {
          "models.cpp",
#include "starter/models.cpp.inc"
      },
      {
          "scenario.toml",
#include "starter/scenario.toml.inc"
      },
  };
}

/// Leaves no file behind if it throws.
void create_file(const std::filesystem::path& path, const std::string& text) {
  // "x" fails for a file that has appeared since the check.
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file != nullptr) {
    const bool written = std::fputs(text.c_str(), file) != EOF;
    if (std::fclose(file) == 0 && written) return;
  }
  const std::string cause = std::generic_category().message(errno);
  if (file != nullptr) std::remove(path.c_str());
  throw InputError({{path.string()}, "cannot write the file: " + cause});
}

Exit create_skeletons(const std::filesystem::path& scenario) {
  Problems problems;
  const Setting settings = ScenarioFile(scenario).resolve({}, problems);
  problems.throw_if_any();
  bool wrote = false;
  for (const Skeleton& skeleton : draft_skeletons(settings)) {
    const std::filesystem::path path = scenario.parent_path() / skeleton.file;
    std::error_code error;
    if (std::filesystem::exists(std::filesystem::symlink_status(path, error))) continue;
    std::filesystem::create_directories(path.parent_path(), error);
    create_file(path, skeleton.text);
    fmt::print("Wrote {}\n", path.string());
    wrote = true;
  }
  if (!wrote) fmt::print("Nothing to write: no `process` simulator names a .py file that is missing.\n");
  return finished;
}

Exit create_project(const Arguments& arguments) {
  const std::filesystem::path folder = *arguments.text("FOLDER");
  if (folder.extension() == ".toml") return create_skeletons(folder);
  const std::vector<StarterFile> files = starter_files();

  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError({{folder.string()}, "cannot make the folder: " + error.message()});
  Problems problems;
  for (const StarterFile& file : files) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(folder / file.name, error))) continue;
    problems.add({(folder / file.name).string()}, "the file exists already, so nothing was written",
                 "name a new folder");
  }
  problems.throw_if_any();

  for (const StarterFile& file : files) create_file(folder / file.name, file.text);
  fmt::print(
      "Made a project in {}. In that folder, run:\n"
      "  cmake -B build\n"
      "  cmake --build build\n"
      "  simweft run scenario.toml\n",
      folder.string());
  return finished;
}

}  // namespace

Command new_command() {
  return {
      "new",
      "Start a project with a plug-in of its own models",
      {{"FOLDER", "",
        "Where to put it, or a scenario (.toml) whose missing programs to draft; no file is ever overwritten",
        Flag::Count::required}},
      create_project};
}

}  // namespace simweft::cli
