#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace simweft::bus {

/// Threads that help the calling one through batches of jobs. Batches follow each other within microseconds,
/// so a thread spins for a short while before it sleeps, and nobody waits for one that has taken no job.
class Workers {
 public:
  /// Takes the job's number and the thread's, which is 0 for the calling thread. It must not throw.
  using Job = std::function<void(std::size_t job, unsigned thread)>;

  /// `threads` counts the calling one. The others start with the first batch that has work for them.
  Workers(unsigned threads, Job job) : threads_(threads), job_(std::move(job)) {}
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  /// Runs the jobs from `count` − 1 down to 0, and returns when all are done.
  void run(std::size_t count);

  /// For a job: whether some thread has nothing to do until this batch ends.
  bool any_idle() const { return unfinished_.load(std::memory_order_relaxed) < threads_; }

 private:
  void work(unsigned thread);
  template <class Condition>
  void await(std::condition_variable& signal, Condition condition);
  void notify(std::condition_variable& signal);

  unsigned threads_;
  Job job_;
  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable begun_;
  std::condition_variable ended_;
  std::atomic<bool> stopping_ = false;
  std::atomic<std::size_t> untaken_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
};

}  // namespace simweft::bus
