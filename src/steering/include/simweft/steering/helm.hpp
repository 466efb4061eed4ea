#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft {

/// Where hosts on other threads hand their commands to one run. The commands are in docs/steering.md.
class Helm {
 public:
  /// Waits for the answer: a record with `text` for people, and `error` if the command was refused. Before
  /// the run starts a command waits for it, and once it has ended the answer says so.
  Value ask(std::string command);

  // The rest is for the run.

  struct Request {
    std::string command;
    std::promise<Value> answer;
  };

  /// `status` answers that command at once, on the asker's thread, also while a simulator is stalled.
  void open(std::function<Value()> status);
  /// Gives `last` to all who wait, and to all who ask later. Only the first call counts.
  void close(const Value& last);

  bool has_requests() const { return waiting_.load(std::memory_order_relaxed); }
  /// Waits at most that long for a request.
  void await(std::chrono::nanoseconds patience);
  std::vector<Request> take();

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Request> requests_;
  std::atomic<bool> waiting_ = false;
  std::function<Value()> status_;
  Value last_;
};

}  // namespace simweft
