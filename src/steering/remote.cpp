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

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"

namespace simweft {
namespace {

// A request is a line of text, and its answer a line of JSON.
constexpr std::size_t max_request_bytes = 1 << 20;
constexpr std::size_t max_hosts = 64;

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

/// `pending` keeps what has come after the line. Gives nothing at the end, or for a line that is too long.
std::optional<std::string> receive_line(int socket, std::string& pending, std::size_t longest) {
  for (std::size_t searched = 0;;) {
    if (const std::size_t end = pending.find('\n', searched); end != std::string::npos) {
      std::string line = pending.substr(0, end);
      pending.erase(0, end + 1);
      return line;
    }
    searched = pending.size();
    std::array<char, 4096> buffer{};
    const ssize_t count = ::recv(socket, buffer.data(), buffer.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR) || searched > longest) return std::nullopt;
    pending.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

}  // namespace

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
      if (!has_own_user(connection) || hosts.size() > max_hosts) {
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
    while (const auto line = receive_line(host.socket, pending, max_request_bytes)) {
      if (!send_line(host.socket, to_json(helm_.ask(*line)))) break;
    }
    ::shutdown(host.socket, SHUT_RDWR);
    host.gone = true;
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
  if (command.size() > max_request_bytes) throw Error("a command has at most 1 MiB");
  std::string line = command;
  std::ranges::replace(line, '\n', ' ');
  std::string pending;
  const auto answer = send_line(socket_, line) ? receive_line(socket_, pending, SIZE_MAX) : std::nullopt;
  if (!answer) throw Error("the run has ended");
  return parse_json(*answer);
}

}  // namespace simweft
