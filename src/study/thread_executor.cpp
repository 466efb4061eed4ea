#include "executor.hpp"
#include "parallel.hpp"

namespace simweft::study {
namespace {

class ThreadExecutor final : public Executor {
 public:
  explicit ThreadExecutor(Laboratory& laboratory) : laboratory_(laboratory) {}

  void execute(std::span<const Job> jobs, const Done& done) override {
    std::mutex one_at_a_time;
    in_parallel(jobs.size(), laboratory_.options().threads, [&](std::size_t i) {
      Run::Kept kept = laboratory_.replicate(jobs[i].point->recipe, jobs[i].replication);
      const std::lock_guard lock(one_at_a_time);
      done(i, std::move(kept));
    });
  }

 private:
  Laboratory& laboratory_;
};

}  // namespace

std::unique_ptr<Executor> thread_executor(Laboratory& laboratory) {
  return std::make_unique<ThreadExecutor>(laboratory);
}

}  // namespace simweft::study
