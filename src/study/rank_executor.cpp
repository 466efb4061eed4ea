#include <algorithm>
#include <future>
#include <thread>

#include "executor.hpp"
#include "letters.hpp"
#include "simweft/bus/ranks.hpp"

namespace simweft::study {
namespace {

/// Rank 0 makes runs too, on a thread that shares its core with the one that hands them out. So that one
/// naps.
constexpr auto dispatch_nap = 1ms;

/// The jobs of one call, and who has which.
class Dispatch {
 public:
  Dispatch(Laboratory& laboratory, Ranks& ranks, std::span<const Job> jobs, const Executor::Done& done)
      : laboratory_(laboratory), ranks_(ranks), jobs_(jobs), done_(done), handed_(ranks.size()) {}

  void complete() {
    std::future<void> own = std::async(std::launch::async, [this] { work(); });
    try {
      while (ended_ < jobs_.size()) {
        for (unsigned rank = 1; rank < ranks_.size(); ++rank) serve(rank);
        Monitor({}, laboratory_.options().stop).poll();
        if (!own.valid()) {
          std::this_thread::sleep_for(dispatch_nap / 10.0);
        } else if (own.wait_for(dispatch_nap) == std::future_status::ready) {
          own.get();
        }
      }
    } catch (...) {
      next_ = jobs_.size();
      throw;
    }
  }

 private:
  void work() {
    for (std::size_t i = next_++; i < jobs_.size(); i = next_++) {
      finish(i, laboratory_.replicate(jobs_[i].point->recipe, jobs_[i].replication));
    }
  }

  void finish(std::size_t job, Run::Kept kept) {
    const std::lock_guard lock(one_at_a_time_);
    done_(job, std::move(kept));
    ++ended_;
  }

  /// A rank has jobs in hand for a few naps, but not where others would then be idle at the end.
  std::size_t jobs_in_hand() const {
    constexpr double most = 64;
    const double seconds = 20 * Duration(dispatch_nap).seconds();
    const std::size_t left = jobs_.size() - std::min<std::size_t>(next_, jobs_.size());
    const double ahead = last_seconds_ ? std::clamp(seconds / *last_seconds_, 1.0, most) : 0;
    return 1 + std::min(static_cast<std::size_t>(ahead), left / ranks_.size() / 2);
  }

  void serve(unsigned rank) {
    std::deque<std::size_t>& handed = handed_[rank];
    for (std::string text; !handed.empty() && ranks_.receive(rank, text); handed.pop_front()) {
      Run::Kept kept = read_run_letter(text);
      last_seconds_ = std::max(kept.result.wall_seconds, 1e-9);
      finish(handed.front(), std::move(kept));
    }
    while (handed.size() < jobs_in_hand()) {
      const std::size_t i = next_++;
      if (i >= jobs_.size()) return;
      ranks_.send(rank, job_letter(jobs_[i].point->recipe, jobs_[i].replication));
      handed.push_back(i);
    }
  }

  Laboratory& laboratory_;
  Ranks& ranks_;
  std::span<const Job> jobs_;
  const Executor::Done& done_;
  /// The jobs of each other rank, which it answers in order.
  std::vector<std::deque<std::size_t>> handed_;
  std::optional<double> last_seconds_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> ended_ = 0;
  std::mutex one_at_a_time_;
};

class RankExecutor final : public Executor {
 public:
  RankExecutor(Laboratory& laboratory, Ranks& ranks) : laboratory_(laboratory), ranks_(ranks) {}

  /// An empty letter dismisses a rank.
  ~RankExecutor() override {
    for (unsigned rank = 1; rank < ranks_.size(); ++rank) ranks_.send(rank, {});
  }

  void execute(std::span<const Job> jobs, const Done& done) override {
    Dispatch(laboratory_, ranks_, jobs, done).complete();
  }

 private:
  Laboratory& laboratory_;
  Ranks& ranks_;
};

}  // namespace

std::unique_ptr<Executor> rank_executor(Laboratory& laboratory, Ranks& ranks) {
  return std::make_unique<RankExecutor>(laboratory, ranks);
}

void assist(const ScenarioFile& file, std::span<const Override> overrides, const Options& options) {
  Laboratory laboratory(file, overrides, options);
  Ranks& ranks = *options.ranks;
  for (std::string text = next_letter(ranks, 0); !text.empty(); text = next_letter(ranks, 0)) {
    const auto [recipe, replication] = read_job_letter(text);
    ranks.send(0, run_letter(laboratory.replicate(recipe, replication)));
    ranks.flush();
  }
}

}  // namespace simweft::study
