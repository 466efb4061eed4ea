#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "process_simulator.hpp"
#include "simweft/core/json.hpp"
#include "simweft/simulators/process.hpp"

namespace simweft {
namespace process {
namespace {

namespace fs = std::filesystem;

class ProcessBlueprint final : public Blueprint {
 public:
  explicit ProcessBlueprint(Program program) : program_(std::move(program)) {}
  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    return start_program(program_, setup);
  }

 private:
  Program program_;
};

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_executable(const fs::path& path) { return is_file(path) && ::access(path.c_str(), X_OK) == 0; }

/// An argument or a variable's value. It may be a number, as a parameter often is.
std::string read_word(const Setting& setting, Problems& problems) {
  if (setting.form != Setting::Form::single) {
    problems.add(setting.at, "expected a string or a number");
    return {};
  }
  std::string word = setting.single.kind() == Kind::string ? setting.single.text() : to_json(setting.single);
  if (word.find('\0') != word.npos) problems.add(setting.at, "a program cannot be given a null character");
  return word;
}

std::optional<std::string> search_path(const Command& command) {
  const std::string& name = command.arguments.front();
  const auto given = command.environment.find("PATH");
  const char* path = given != command.environment.end() ? given->second.c_str() : std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "/usr/local/bin:/usr/bin:/bin" : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path candidate = fs::path(command.folder) / folder / name;
    if (is_executable(candidate)) return candidate;
  }
  return bundled_program(name);
}

/// Finds the program as a shell in the command's folder would.
std::string find_program(const Command& command) {
  const std::string& name = command.arguments.front();
  const fs::path file = fs::path(command.folder) / name;
  const bool is_path = name.find('/') != name.npos;
  if (is_path && is_executable(file)) return file;
  if (is_path && is_file(file)) {
    throw Error(in_quotes(name) + " is not executable", "use `chmod +x`, or put its interpreter before it");
  }
  if (const auto found = is_path ? std::nullopt : search_path(command)) return *found;
  std::string hint;
  if (is_file(file)) {
    hint = fmt::format("for the file beside the scenario, write {}", in_quotes("./" + name));
  } else if (name == "simweft-ns3") {
    hint =
        "install the package simweft-ns3; or run `apt-get install libns3-dev`, and build Simweft again with "
        "SIMWEFT_NS3 on";
  } else if (name.find(' ') != name.npos) {
    hint = R"(write each word as an item of a list: command = ["python3", "town.py"])";
  }
  throw Error(is_path ? "there is no program " + in_quotes(file.string())
                      : fmt::format("there is no program {} on the PATH", in_quotes(name)),
              hint);
}

void read_arguments(const Setting& setting, Command& command, InputFiles& files, Problems& problems) {
  const bool is_list = setting.form == Setting::Form::list;
  const std::span<const Setting> words = is_list ? std::span(setting.children) : std::span(&setting, 1);
  const std::size_t before = problems.size();
  for (const Setting& word : words) command.arguments.push_back(read_word(word, problems));
  if (words.empty()) problems.add(setting.at, "`command` is empty", "give the program, then its arguments");
  if (problems.size() != before) return;
  problems.attempt(words.front().at, [&] { command.program = find_program(command); });
  for (const std::string& argument : command.arguments) {
    const fs::path file = fs::path(files.folder()) / argument;
    if (is_file(file)) files.add(file);
  }
}

Value read_params(Section& section) {
  std::vector<Field> params;
  for (const Setting& entry : section.entries("params")) {
    if (!fits_json(params.emplace_back(Field{entry.key, entry.value()}).value)) {
      section.problems().add(entry.at, fmt::format("`{}` is not finite, so JSON cannot carry it", entry.key));
    }
  }
  return Value::record(std::move(params));
}

}  // namespace
}  // namespace process

std::unique_ptr<Blueprint> read_process(Section& section, InputFiles& files) {
  Problems& problems = section.problems();
  const std::size_t before = problems.size();
  process::Program program{.params = process::read_params(section), .at = section.at("command")};
  Command& command = program.command;
  command.folder = std::filesystem::absolute(files.folder().empty() ? "." : files.folder());
  // Python would otherwise keep a printed reply in its buffer.
  command.environment["PYTHONUNBUFFERED"] = "1";
  for (const Setting& entry : section.entries("env")) {
    command.environment[entry.key] = process::read_word(entry, problems);
  }
  command.channel =
      static_cast<Command::Channel>(section.choice("channel", {"standard", "separate"}).value_or(0));
  if (const auto timeout = section.period("timeout"))
    command.timeout = std::chrono::nanoseconds(timeout->ns());
  if (const Setting* words = section.get("command", Section::Need::required)) {
    process::read_arguments(*words, command, files, problems);
  }
  if (problems.size() != before) return nullptr;
  return std::make_unique<process::ProcessBlueprint>(std::move(program));
}

}  // namespace simweft
