#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "descriptor.hpp"
#include "simweft/simulators/child.hpp"

namespace simweft::process {

/// How a process ended.
struct Exit {
  bool clean = false;
  /// "exited with status 3", "was killed by signal 11 (Segmentation fault)".
  std::string story;
};

/// Stands for /dev/null among the descriptors that a process is given.
inline constexpr int no_stream = -1;

/// A child process and whatever it starts. The destructor kills them all.
class ProcessGroup {
 public:
  /// The process gets `streams` as its descriptors 0, 1, 2 and so on, and no others. Throws an Error if it
  /// cannot be started.
  ProcessGroup(const Command& command, const std::vector<int>& streams);
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  pid_t leader() const { return leader_; }
  /// Kills them all, and waits until the leader is dead.
  void kill();
  /// Nothing while the leader lives.
  std::optional<Exit> exit() const;
  /// Whether the leader, with no other thread or child, is blocked in reading `descriptor`.
  bool only_reads(int descriptor) const;

 private:
  pid_t leader_ = 0;
};

/// A process that cleans up if this one is killed: it kills one process group and removes one folder.
///
/// The kernel's own signal for a parent's death would not do. It reaches no grandchild, and it comes when the
/// parent's *thread* ends, while simulators move between threads.
class Guard {
 public:
  explicit Guard(const std::string& folder);
  void cover(const ProcessGroup& group);
  /// Must come before the covered group's destructor, which frees the group's number for others.
  void dismiss() { shell_.kill(); }

 private:
  /// The guard acts when this closes.
  Pipe lifeline_{Pipe::Way::to_child};
  ProcessGroup shell_;
};

}  // namespace simweft::process
