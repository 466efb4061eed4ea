#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simweft/steering/helm.hpp"

namespace simweft {

/// Throws an InputError for a host's command that is longer than the limit.
void check_command_size(const std::string& command);

/// Lets other processes of the same user on this machine reach a helm, for as long as it lives. It listens on
/// a Unix socket without a file, and both ends check the other's user.
class HelmServer {
 public:
  /// Throws an Error if it cannot listen. The helm must outlive it, and is closed with it.
  explicit HelmServer(Helm& helm);
  ~HelmServer();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// The ids of this user's processes that have a HelmServer, in rising order.
std::vector<int> steerable_processes();

/// The helm of another process.
class RemoteHelm {
 public:
  /// Throws an Error if that process has none.
  explicit RemoteHelm(int process);
  RemoteHelm(const RemoteHelm&) = delete;
  RemoteHelm& operator=(const RemoteHelm&) = delete;
  ~RemoteHelm();

  /// As Helm::ask(). Throws an Error once the process has gone.
  Value ask(const std::string& command) const;

 private:
  int socket_;
};

}  // namespace simweft
