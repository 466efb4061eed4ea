#include "process_group.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

namespace simweft::process {
namespace {

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name)) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

/// What posix_spawn() is to do between the fork and the program's start.
struct SpawnPlan {
  SpawnPlan(const std::string& folder, const std::vector<int>& streams) {
    ::posix_spawn_file_actions_init(&actions);
    int number = 0;
    for (const int stream : streams) {
      if (stream == no_stream) {
        ::posix_spawn_file_actions_addopen(&actions, number++, "/dev/null", O_RDWR, 0);
      } else {
        ::posix_spawn_file_actions_adddup2(&actions, stream, number++);
      }
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, number);
    if (!folder.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());

    sigset_t signals;
    ::posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }
  SpawnPlan(const SpawnPlan&) = delete;
  SpawnPlan& operator=(const SpawnPlan&) = delete;
  ~SpawnPlan() {
    ::posix_spawn_file_actions_destroy(&actions);
    ::posix_spawnattr_destroy(&attributes);
  }

  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
};

std::string hint_for_spawn(int cause) {
  if (cause == ENOEXEC) return "a script needs a first line such as #!/usr/bin/env python3";
  if (cause == ENOENT) return "if it is a script, check its #! line, which must not end in a carriage return";
  return {};
}

std::string first_line_of(const std::string& path) {
  std::string line;
  std::ifstream file(path);
  std::getline(file, line);
  return line;
}

Command guard_command(const std::string& folder) {
  const char* script =
      R"(trap '' HUP INT TERM; read -r group; read -r _; [ -z "$group" ] || kill -s KILL -- "-$group"; )"
      R"(command -p rm -rf -- "$1")";
  return {"/bin/sh", {"sh", "-c", script, "simweft-guard", folder}};
}

}  // namespace

ProcessGroup::ProcessGroup(const Command& command, const std::vector<int>& streams) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);
  const SpawnPlan plan(command.folder, streams);
  const int cause = ::posix_spawn(&leader_, command.program.c_str(), &plan.actions, &plan.attributes,
                                  pointers_to(arguments).data(), pointers_to(environment).data());
  if (cause != 0) {
    throw Error(fmt::format("cannot start {}: {}", in_quotes(command.program),
                            std::generic_category().message(cause)),
                hint_for_spawn(cause));
  }
}

// Only here is the leader reaped. Until then no other process can get its number, which is the group's too.
ProcessGroup::~ProcessGroup() {
  kill();
  ::waitpid(leader_, nullptr, WNOHANG);
}

void ProcessGroup::kill() {
  ::kill(-leader_, SIGKILL);
  if (!exit()) ::kill(leader_, SIGKILL);  // It may have moved to another group.
  siginfo_t ignored;
  while (::waitid(P_PID, leader_, &ignored, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
}

std::optional<Exit> ProcessGroup::exit() const {
  siginfo_t info{};
  // An application that ignores SIGCHLD leaves no status to read.
  if (::waitid(P_PID, leader_, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return Exit{true, "exited"};
  if (info.si_pid == 0) return std::nullopt;
  const int status = info.si_status;
  if (info.si_code == CLD_EXITED) return Exit{status == 0, fmt::format("exited with status {}", status)};
  return Exit{false, fmt::format("was killed by signal {} ({})", status, ::strsignal(status))};
}

bool ProcessGroup::only_reads(int descriptor) const {
  const std::string task = fmt::format("/proc/{0}/task/{0}/", leader_);
  if (!first_line_of(task + "syscall").starts_with(fmt::format("{} {:#x} ", SYS_read, descriptor)))
    return false;
  std::ifstream children(task + "children");
  if (!children || children.peek() != EOF) return false;
  std::ifstream status(task + "status");
  for (std::string line; std::getline(status, line);) {
    if (line == "Threads:\t1") return true;
  }
  return false;
}

Guard::Guard(const std::string& folder)
    : shell_(guard_command(folder), {lifeline_.theirs.number(), no_stream, no_stream}) {
  lifeline_.theirs.close();
}

void Guard::cover(const ProcessGroup& group) {
  const std::string line = fmt::format("{}\n", group.leader());
  std::string_view unsent = line;
  lifeline_.ours.write_from(unsent);
}

}  // namespace simweft::process
