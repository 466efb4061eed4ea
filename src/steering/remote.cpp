#include "simweft/steering/remote.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <list>
#include <optional>
#include <set>
#include <thread>
#include <utility>

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft {
namespace {

// A request is a line of text, and its answer a line of JSON.
constexpr std::size_t max_hosts = 64;
constexpr std::size_t max_command_bytes = 1 << 20;
constexpr const char* too_long = "a command has at most 1 MiB";

std::string socket_prefix() { return fmt::format("simweft/{}/", ::geteuid()); }

/// Calls `bind` or `connect` on a new socket, with the address of that process. Negative if that fails.
int open_socket(int process, int (*call)(int, const sockaddr*, socklen_t)) {
  const std::string name = socket_prefix() + std::to_string(process);
  sockaddr_un address{.sun_family = AF_UNIX};
  std::ranges::copy(name, address.sun_path + 1);
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + name.size());
  const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket < 0 || call(socket, reinterpret_cast<const sockaddr*>(&address), length) == 0) return socket;
  ::close(socket);
  return -1;
}

bool has_own_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid();
}

bool send_line(int socket, std::string line) {
  line += '\n';
  for (std::string_view left = line; !left.empty();) {
    const ssize_t sent = ::send(socket, left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    left.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
  }
  return true;
}

/// `pending` keeps what has come after the line. Gives nothing at the end, and stops early in a line that is
/// longer than `longest`.
std::optional<std::string> receive_line(int socket, std::string& pending, std::size_t longest) {
  for (std::size_t searched = 0;;) {
    if (const std::size_t end = pending.find('\n', searched); end != std::string::npos) {
      std::string line = pending.substr(0, end);
      pending.erase(0, end + 1);
      return line;
    }
    searched = pending.size();
    if (searched > longest) return std::exchange(pending, {});
    std::array<char, 4096> buffer{};
    const ssize_t count = ::recv(socket, buffer.data(), buffer.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    pending.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

/// The last answer that a host gets.
void turn_away(int socket, const std::string& why) {
  send_line(socket, to_json(Value::record({{"text", why}, {"error", why}})));
}

}  // namespace

void check_command_size(const std::string& command) {
  if (command.size() > max_command_bytes) throw InputError(Problem{{}, too_long});
}

class HelmServer::Impl {
 public:
  explicit Impl(Helm& helm) : helm_(helm), socket_(open_socket(::getpid(), ::bind)) {
    if (socket_ < 0) throw Error("cannot listen for hosts: " + std::generic_category().message(errno));
    ::listen(socket_, static_cast<int>(max_hosts));
    doorman_ = std::thread([this] { admit(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    helm_.close(Value::record({{"text", "it did not start"}, {"state", "failed"}}));
    ::shutdown(socket_, SHUT_RDWR);
    doorman_.join();
    ::close(socket_);
  }

 private:
  struct Host {
    explicit Host(int connection) : socket(connection) {}
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host() {
      // An answer that is on its way still gets out.
      ::shutdown(socket, SHUT_RD);
      if (thread.joinable()) thread.join();
      ::close(socket);
    }

    int socket;
    std::atomic<bool> gone = false;
    std::thread thread;
  };

  void admit() {
    std::list<Host> hosts;
    for (;;) {
      const int connection = ::accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
      if (connection < 0 && errno != EINTR && errno != ECONNABORTED) return;
      if (connection < 0) continue;
      hosts.remove_if([](const Host& host) { return host.gone.load(); });
      Host& host = hosts.emplace_back(connection);
      if (const bool known = has_own_user(connection); !known || hosts.size() > max_hosts) {
        if (known) turn_away(connection, fmt::format("the run has its limit of {} hosts already", max_hosts));
        hosts.pop_back();
        continue;
      }
      // A host that reads no answers must not keep the run from ending.
      const timeval patience{.tv_sec = 5};
      ::setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
      host.thread = std::thread([this, &host] { serve(host); });
    }
  }

  void serve(Host& host) {
    std::string pending;
    while (const auto line = receive_line(host.socket, pending, max_command_bytes)) {
      if (line->size() > max_command_bytes) {
        turn_away(host.socket, too_long);
        break;
      }
      if (!send_line(host.socket, to_json(helm_.ask(*line)))) break;
    }
    // Its place is free by the time that it sees the end.
    host.gone = true;
    ::shutdown(host.socket, SHUT_RDWR);
  }

  Helm& helm_;
  int socket_;
  std::thread doorman_;
};

HelmServer::HelmServer(Helm& helm) : impl_(std::make_unique<Impl>(helm)) {}
HelmServer::~HelmServer() = default;

std::vector<int> steerable_processes() {
  const std::string prefix = " @" + socket_prefix();
  std::set<int> processes;
  std::ifstream sockets("/proc/net/unix");
  for (std::string line; std::getline(sockets, line);) {
    const std::size_t at = line.find(prefix);
    if (at != std::string::npos) processes.insert(std::atoi(line.c_str() + at + prefix.size()));
  }
  return {processes.begin(), processes.end()};
}

RemoteHelm::RemoteHelm(int process) : socket_(open_socket(process, ::connect)) {
  if (socket_ >= 0 && has_own_user(socket_)) return;
  if (socket_ >= 0) ::close(socket_);
  throw Error(fmt::format("process {} is not a run of yours that takes a host", process));
}

RemoteHelm::~RemoteHelm() { ::close(socket_); }

Value RemoteHelm::ask(const std::string& command) const {
  check_command_size(command);
  std::string line = command;
  std::ranges::replace(line, '\n', ' ');
  std::string pending;
  // A run that has hung up may have said why.
  if (!send_line(socket_, line)) ::shutdown(socket_, SHUT_WR);
  const auto answer = receive_line(socket_, pending, SIZE_MAX);
  if (!answer) throw Error("the run has ended");
  return parse_json(*answer);
}

}  // namespace simweft
