#include "simweft/results/writer.hpp"

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "footprint.hpp"
#include "schema.hpp"
#include "tables.hpp"

namespace simweft {

using namespace results;

class ResultsWriter::Impl {
 public:
  Impl(const std::string& path, Monitor* monitor)
      : database_(path, Database::Access::write, monitor), tables_(database_) {
    write([&] { tables_.abandon_orphans(); });
    thread_ = std::thread([this] { serve(); });
  }

  ~Impl() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    filled_.notify_one();
    thread_.join();
    // Should this fail, the runs still read as failed once their heartbeat has stopped.
    for (const auto& [run, counts] : running_) attempt([&, number = run] { tables_.abandon(number); });
  }

  std::int64_t begin(const RunInfo& info) {
    flush();
    std::int64_t run = 0;
    write([&] {
      run = tables_.insert_run(info);
      tables_.confirm(run);
    });
    const std::lock_guard lock(mutex_);
    running_[run] = {};
    return run;
  }

  void append(std::int64_t run, Trace trace) {
    const std::int64_t seq = count_up(run, &Counts::rows, std::ssize(trace.rows));
    const std::size_t bytes = footprint(trace);
    enqueue(bytes, [this, run, seq, trace = std::move(trace)] { tables_.insert_rows(run, seq, trace); });
  }

  void append(std::int64_t run, DebugEvent event) {
    const std::int64_t seq = count_up(run, &Counts::events, 1);
    const std::size_t bytes = 2 * sizeof event + footprint(event.value);
    enqueue(bytes, [this, run, seq, event = std::move(event)] { tables_.insert_event(run, seq, event); });
  }

  Outcome end(std::int64_t run, RunResult result) {
    std::optional<Error> failure = drain();
    {
      const std::lock_guard lock(mutex_);
      running_.erase(run);
    }
    if (!failure) {
      failure = attempt([&] {
        tables_.insert_measures(run, result.measures);
        tables_.end_run(run, result);
      });
    }
    if (!failure) return result.outcome;
    Outcome& outcome = result.outcome;
    if (!outcome.failure)
      outcome.failure.emplace("results", Tag{outcome.time}, failure->message(), failure->hint());
    outcome.status = Status::failed;
    write([&] { tables_.end_run(run, result); });
    return outcome;
  }

  void add(RunInfo info, RunResult result, Trace trace) {
    constexpr std::size_t bytes_of_a_run = 4096;
    const std::size_t bytes = bytes_of_a_run + result.measures.size() * sizeof(Measured) + footprint(trace);
    enqueue(bytes, [this, info = std::move(info), result = std::move(result), trace = std::move(trace)] {
      const std::int64_t run = tables_.insert_run(info);
      tables_.insert_rows(run, 0, trace);
      tables_.insert_measures(run, result.measures);
      tables_.end_run(run, result);
    });
  }

  void flush() {
    if (const std::optional<Error> failure = drain()) throw Error(*failure);
  }

  std::int64_t open_analysis(const Analysis& analysis, bool fresh) {
    std::int64_t number = 0;
    write([&] { number = tables_.open_analysis(analysis, fresh); });
    return number;
  }

  void conclude(std::int64_t analysis, const Value& answer) {
    flush();
    write([&] { tables_.conclude(analysis, answer); });
  }

 private:
  using Job = std::function<void()>;
  using Clock = std::chrono::steady_clock;

  /// The queue and the transaction at work each hold at most about this much.
  static constexpr std::size_t queue_bytes = 2 << 20;

  struct Counts {
    std::int64_t rows = 0;
    std::int64_t events = 0;
  };

  /// Returns the count as it was before.
  std::int64_t count_up(std::int64_t run, std::int64_t Counts::* which, std::int64_t more) {
    const std::lock_guard lock(mutex_);
    std::int64_t& count = running_.at(run).*which;
    return std::exchange(count, count + more);
  }

  void write(const Job& work) {
    const std::lock_guard lock(database_mutex_);
    try {
      database_.transaction(work);
    } catch (...) {
      tables_.forget();
      throw;
    }
  }

  std::optional<Error> attempt(const Job& work) {
    try {
      write(work);
      return std::nullopt;
    } catch (const Error& error) {
      return error;
    } catch (const std::exception& error) {
      return Error(error.what());
    }
  }

  void enqueue(std::size_t bytes, Job job) {
    std::unique_lock lock(mutex_);
    emptied_.wait(lock, [&] { return bytes_ < queue_bytes; });
    if (failure_) throw Error(*failure_);
    queue_.push_back(std::move(job));
    bytes_ += bytes;
    if (queue_.size() == 1 || bytes_ >= queue_bytes / 2) filled_.notify_one();
    ++queued_;
  }

  /// Waits for the jobs that are queued by now, and returns the failure of any.
  std::optional<Error> drain() {
    std::unique_lock lock(mutex_);
    const std::uint64_t target = awaited_ = queued_;
    filled_.notify_one();
    emptied_.wait(lock, [&] { return done_ >= target; });
    return failure_;
  }

  /// Stores the jobs in one transaction or, failing that, as many of the first ones as there is room for.
  std::optional<Error> store(std::span<const Job> jobs) {
    std::optional<Error> failure = attempt([&] {
      const std::int64_t pages = database_.number("PRAGMA page_count");
      for (const Job& job : jobs) job();
      database_.require_room(pages);
    });
    if (!failure || jobs.size() == 1) return failure;
    for (const Job& job : jobs) {
      if (std::optional<Error> first = store({&job, 1})) return first;
    }
    return std::nullopt;
  }

  void confirm_runs() {
    // One heartbeat that is lost harms nothing.
    attempt([&] {
      const std::lock_guard lock(mutex_);
      for (const auto& [run, counts] : running_) tables_.confirm(run);
    });
  }

  void serve() {
    constexpr auto gathering = 20ms;
    auto next_heartbeat = Clock::now() + schema::heartbeat;
    std::unique_lock lock(mutex_);
    while (!closing_ || !queue_.empty()) {
      filled_.wait_until(lock, next_heartbeat, [&] { return closing_ || !queue_.empty(); });
      // Short runs arrive faster than transactions are worth making.
      filled_.wait_for(lock, gathering,
                       [&] { return closing_ || awaited_ > done_ || bytes_ >= queue_bytes / 2; });
      std::vector<Job> jobs = std::exchange(queue_, {});
      const std::size_t count = jobs.size();
      bytes_ = 0;
      emptied_.notify_all();
      std::optional<Error> failure = failure_;
      const bool heartbeat_due = Clock::now() >= next_heartbeat;
      const bool any_running = !running_.empty();

      lock.unlock();
      if (!failure && count > 0) failure = store(jobs);
      jobs.clear();
      if (heartbeat_due && any_running) confirm_runs();
      if (heartbeat_due) next_heartbeat = Clock::now() + schema::heartbeat;
      lock.lock();

      failure_ = std::move(failure);
      done_ += count;
      emptied_.notify_all();
    }
  }

  /// Guards the two members after it. It is taken before `mutex_`, never after.
  std::mutex database_mutex_;
  Database database_;
  Tables tables_;

  std::mutex mutex_;
  std::condition_variable filled_;
  std::condition_variable emptied_;
  std::vector<Job> queue_;
  std::size_t bytes_ = 0;
  /// Counts of jobs: those that were ever queued, that someone waits for, and that are dealt with.
  std::uint64_t queued_ = 0;
  std::uint64_t awaited_ = 0;
  std::uint64_t done_ = 0;
  /// Once a job has failed, later ones are dropped, so that no trace has a gap.
  std::optional<Error> failure_;
  /// The runs that have begun and not ended, and how much each has appended.
  std::map<std::int64_t, Counts> running_;
  bool closing_ = false;
  std::thread thread_;
};

ResultsWriter::ResultsWriter(const std::string& path, Monitor* monitor)
    : path_(path), impl_(std::make_unique<Impl>(path, monitor)) {}
ResultsWriter::~ResultsWriter() = default;

std::int64_t ResultsWriter::begin(const RunInfo& info) { return impl_->begin(info); }
void ResultsWriter::append(std::int64_t run, Trace rows) { impl_->append(run, std::move(rows)); }
void ResultsWriter::append(std::int64_t run, DebugEvent event) { impl_->append(run, std::move(event)); }
Outcome ResultsWriter::end(std::int64_t run, const RunResult& result) { return impl_->end(run, result); }

void ResultsWriter::add(RunInfo info, RunResult result, Trace trace) {
  impl_->add(std::move(info), std::move(result), std::move(trace));
}

void ResultsWriter::flush() { impl_->flush(); }
std::int64_t ResultsWriter::open_analysis(const Analysis& analysis, bool fresh) {
  return impl_->open_analysis(analysis, fresh);
}
void ResultsWriter::conclude(std::int64_t analysis, const Value& answer) {
  impl_->conclude(analysis, answer);
}

}  // namespace simweft
