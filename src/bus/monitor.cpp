#include "simweft/bus/monitor.hpp"

#include <algorithm>

namespace simweft {

void Monitor::log(std::string_view simulator, std::string_view line) {
  const std::lock_guard lock(log_mutex_);
  if (log_) log_(simulator, line);
}

Monitor::Progress Monitor::progress() const {
  const std::string* name = working_.load(std::memory_order_acquire);
  return {time_.load(std::memory_order_relaxed), name == nullptr ? std::string() : *name};
}

Monitor::Watch::Watch(Monitor& monitor, std::string simulator, std::function<void()> check)
    : monitor_(monitor), simulator_(std::move(simulator)), check_(std::move(check)) {
  const std::lock_guard lock(monitor_.watches_mutex_);
  // In name order, so that the first of several deaths is the one reported.
  auto& watches = monitor_.watches_;
  watches.insert(std::ranges::upper_bound(watches, simulator_, {}, &Watch::simulator_), this);
  monitor_.watched_ = true;
}

Monitor::Watch::~Watch() {
  const std::lock_guard lock(monitor_.watches_mutex_);
  std::erase(monitor_.watches_, this);
}

void Monitor::waiting(std::string_view simulator) {
  if (interrupted()) throw Interrupted();
  working(intern(simulator));
  check_watches(simulator);
}

const std::string* Monitor::intern(std::string_view name) {
  const std::lock_guard lock(names_mutex_);
  return &*names_.emplace(name).first;
}

void Monitor::poll_watches() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_poll_.load(std::memory_order_relaxed)) return;
  next_poll_.store(now + patience, std::memory_order_relaxed);
  check_watches({});
}

void Monitor::check_watches(std::string_view except) {
  const std::lock_guard lock(watches_mutex_);
  for (const Watch* watch : watches_) {
    if (watch->simulator_ == except) continue;
    try {
      watch->check_();
    } catch (...) {
      throw current_run_error(watch->simulator_, {time_.load(std::memory_order_relaxed), 0});
    }
  }
}

}  // namespace simweft
