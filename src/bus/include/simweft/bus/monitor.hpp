#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include "simweft/core/error.hpp"

namespace simweft {

/// A run's line to the outside: progress and log lines go out, and the request to stop comes in. It outlives
/// the run's simulators. Every member may be called from any thread.
class Monitor {
 public:
  using Log = std::function<void(std::string_view simulator, std::string_view line)>;

  /// `stop`, if given, interrupts the run once it is true; a signal handler may set it.
  explicit Monitor(Log log = {}, const std::atomic<bool>* stop = nullptr)
      : log_(std::move(log)), stop_(stop) {}

  bool asked_to_stop() const { return stop_ != nullptr && stop_->load(std::memory_order_relaxed); }
  bool interrupted() const { return asked_to_stop() && !deferred_; }
  /// While this is on, the request to stop cuts no step short: whoever drives the run stops between two
  /// times.
  void defer_interruption(bool on) { deferred_ = on; }

  /// Passes on a line that a simulator printed.
  void log(std::string_view simulator, std::string_view line);

  struct Progress {
    /// Everything before this time is done.
    Time time;
    /// The simulator that is at work, or empty.
    std::string simulator;
  };
  Progress progress() const;

  /// Keeps a health check registered for as long as it lives.
  class Watch {
   public:
    /// `check` throws an Error if `simulator`, which lives outside this process, has died. It must not block,
    /// and may be called on any thread, also while the simulator is at work on another.
    Watch(Monitor& monitor, std::string simulator, std::function<void()> check);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    friend Monitor;
    Monitor& monitor_;
    std::string simulator_;
    std::function<void()> check_;
  };

  /// How often a blocked simulator calls waiting().
  static constexpr std::chrono::milliseconds patience{50};

  /// A simulator calls this while it is blocked, and lets what it throws pass: Interrupted, or the RunError
  /// of another simulator that has died.
  void waiting(std::string_view simulator);

  /// For the bus: the same checks, made at most once in `patience` and nearly free otherwise.
  void poll() {
    if (interrupted()) throw Interrupted();
    if (watched_.load(std::memory_order_relaxed)) poll_watches();
  }
  void reached(Time time) { time_.store(time, std::memory_order_relaxed); }
  /// `name` comes from intern().
  void working(const std::string* name) { working_.store(name, std::memory_order_release); }
  /// A copy of `name` that lives as long as the monitor.
  const std::string* intern(std::string_view name);

 private:
  void poll_watches();
  void check_watches(std::string_view except);

  Log log_;
  const std::atomic<bool>* stop_;
  std::atomic<bool> deferred_ = false;
  std::atomic<Time> time_{};
  std::atomic<const std::string*> working_ = nullptr;
  std::atomic<bool> watched_ = false;
  std::atomic<std::chrono::steady_clock::time_point> next_poll_{};
  std::mutex log_mutex_;
  std::mutex names_mutex_;
  std::mutex watches_mutex_;
  std::set<std::string, std::less<>> names_;
  std::vector<const Watch*> watches_;
};

}  // namespace simweft
