#pragma once

#include <memory>

#include "laboratory.hpp"

namespace simweft::study {

/// One run to make.
struct Job {
  const DesignPoint* point = nullptr;
  std::uint64_t replication = 0;
};

/// Decides where and when each run is made.
class Executor {
 public:
  /// Gets a job's position and its run, for one job at a time, in any order and on any thread.
  using Done = std::function<void(std::size_t, Run::Kept)>;

  virtual ~Executor() = default;
  /// Returns once every job is done. It passes on what Laboratory::replicate() and `done` throw.
  virtual void execute(std::span<const Job> jobs, const Done& done) = 0;
};

/// On threads of this process.
std::unique_ptr<Executor> thread_executor(Laboratory& laboratory);
/// On whichever rank is free, this one included. The others must be in assist().
std::unique_ptr<Executor> rank_executor(Laboratory& laboratory, Ranks& ranks);

}  // namespace simweft::study
