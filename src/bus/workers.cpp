#include "workers.hpp"

#include <algorithm>
#include <chrono>

namespace simweft::bus {

Workers::~Workers() {
  stopping_ = true;
  notify(begun_);
  for (std::thread& helper : helpers_) helper.join();
}

template <class Condition>
void Workers::await(std::condition_variable& signal, Condition condition) {
  constexpr std::chrono::microseconds spin{200};
  if (condition()) return;
  for (const auto end = std::chrono::steady_clock::now() + spin; std::chrono::steady_clock::now() < end;) {
    std::this_thread::yield();
    if (condition()) return;
  }
  std::unique_lock lock(mutex_);
  signal.wait(lock, condition);
}

void Workers::notify(std::condition_variable& signal) {
  const std::lock_guard lock(mutex_);
  signal.notify_all();
}

void Workers::run(std::size_t count) {
  unfinished_ = count;
  if (count == 1) return job_(0, 0);
  while (helpers_.size() + 1 < std::min<std::size_t>(threads_, count)) {
    helpers_.emplace_back([this, thread = static_cast<unsigned>(helpers_.size() + 1)] {
      while (!stopping_) {
        work(thread);
        await(begun_, [&] { return untaken_ > 0 || stopping_; });
      }
    });
  }
  untaken_ = count;
  notify(begun_);
  work(0);
  await(ended_, [&] { return unfinished_ == 0; });
}

void Workers::work(unsigned thread) {
  for (std::size_t left = untaken_; left > 0;) {
    if (!untaken_.compare_exchange_weak(left, left - 1)) continue;
    job_(left - 1, thread);
    if (--unfinished_ == 0 && thread != 0) notify(ended_);
    left = untaken_;
  }
}

}  // namespace simweft::bus
