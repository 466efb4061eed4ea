#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "console.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/text.hpp"
#include "simweft/steering/remote.hpp"

namespace simweft::cli {
namespace {

std::string command_line_of(int process) {
  std::string words;
  std::getline(std::ifstream(fmt::format("/proc/{}/cmdline", process)), words);
  std::ranges::replace(words, '\0', ' ');
  return words;
}

/// The process that was named, or the only one. One that has just been started gets a moment to listen.
int choose_process(const Arguments& arguments) {
  const std::optional<std::int64_t> named = arguments.integer("PROCESS", 1, INT32_MAX);
  const auto deadline = std::chrono::steady_clock::now() + (named ? 30s : 2s);
  for (;; std::this_thread::sleep_for(20ms)) {
    const std::vector<int> found = steerable_processes();
    const bool late = std::chrono::steady_clock::now() > deadline;
    if (named) {
      const auto process = static_cast<int>(*named);
      const bool may_yet = ::access(fmt::format("/proc/{}/exe", process).c_str(), F_OK) == 0;
      if (late || !may_yet || std::ranges::count(found, process) > 0) return process;
    } else if (found.size() == 1) {
      return found.front();
    } else if (!found.empty()) {
      std::string hint = "name one of these processes:";
      for (const int process : found) hint += fmt::format("\n    {}  {}", process, command_line_of(process));
      throw InputError({{}, "several simulations are running", hint});
    } else if (late) {
      throw InputError(
          {{}, "none of your simulations is running", "`simweft run --paused` waits for a host"});
    }
  }
}

/// Prints the answer, and returns whether the command was carried out.
bool relay(const RemoteHelm& helm, const std::string& command, bool as_json) {
  const Value answer = helm.ask(command);
  const bool refused = answer.find("error") != nullptr;
  if (refused) print_error(answer.at("text").text());
  if (as_json || !refused) fmt::print("{}\n", as_json ? to_json(answer) : answer.at("text").text());
  flush_output();
  return !refused;
}

/// The next line of standard input.
std::optional<std::string> read_command() {
  constexpr std::string_view byte_order_mark = "\ufeff";
  std::string line;
  int next = 0;
  while ((next = std::getchar()) != EOF && next != '\n' && next != '\r') {
    line += static_cast<char>(next);
    check_command_size(line);
  }
  if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
  return next == EOF && line.empty() ? std::nullopt : std::optional(line);
}

Exit attach_host(const Arguments& arguments) {
  std::optional<RemoteHelm> helm;
  Problems problems;
  problems.attempt({}, [&] { helm.emplace(choose_process(arguments)); });
  problems.throw_if_any();
  const bool as_json = arguments.has("--json");
  for (const std::string& command : arguments.all("--command")) {
    if (!relay(*helm, command, as_json)) return bad_input;
  }
  if (arguments.has("--command")) return finished;

  // A person can try again after a refusal, but a script's later commands count on the earlier ones.
  const bool typed = ::isatty(STDIN_FILENO) != 0;
  if (typed) relay(*helm, "status", as_json);
  for (;;) {
    if (typed) std::fputs("host> ", stderr);
    const std::string line = read_command().value_or("quit");
    if (trimmed(line) == "quit") return finished;
    if (trimmed(line).empty() || trimmed(line).starts_with('#')) continue;
    if (!relay(*helm, line, as_json) && !typed) return bad_input;
  }
}

}  // namespace

Command host_command() {
  return {"host",
          "Attach to a running simulation, to watch and steer it",
          {{"PROCESS", "ID", "The process id of the run (default: the only one)"},
           {"-c,--command", "TEXT", "A command, such as `help`, in place of those on standard input",
            Flag::Count::repeated},
           {"--json", "", "Print each answer as one JSON object"}},
          attach_host};
}

}  // namespace simweft::cli
