#pragma once

#include <map>
#include <optional>

#include "executor.hpp"

namespace simweft::study {

/// What a study or a search needs of one run.
struct Replication {
  std::vector<Measured> measures;
  /// Why it failed.
  std::optional<std::string> failure;
};

/// Gets the runs of one study or search: from the results file if they finished there, and otherwise by
/// making and storing them.
class Journal {
 public:
  /// Gets a job's position and what came of it, for one job at a time, in any order and on any thread.
  using Take = std::function<void(std::size_t, const Replication&)>;

  /// It carries on from an analysis with the same `points` and `rules`, if this build made that.
  Journal(Laboratory& laboratory, Analysis::Kind kind, const Value& definition,
          std::span<const DesignPoint> points, const Value& rules = {});

  /// The analysis's number in the file, or 0.
  std::int64_t analysis() const { return analysis_; }

  /// A number for a point that a search has come to: that of its runs in the file, or else a new one.
  std::int64_t number(const DesignPoint& point);

  void obtain(std::span<const Job> jobs, const Take& take);
  /// Stores the answer, and tells of input files that have changed since the start.
  void conclude(const Value& answer);

 private:
  void open(const Analysis& analysis);
  void store(const Job& job, Run::Kept kept);

  const Options& options_;
  std::unique_ptr<Executor> executor_;
  Progress unwatched_;
  Progress& progress_;
  Monitor monitor_;
  std::optional<ResultsWriter> writer_;
  std::int64_t analysis_ = 0;
  /// The hashes of the input files, by their paths.
  std::map<std::string, std::string> inputs_;
  /// The measures of the file's finished runs, by point and replication.
  std::map<std::pair<std::int64_t, std::uint64_t>, std::vector<Measured>> stored_;
  /// The numbers of the file's points by their factors, until number() gives them out.
  std::multimap<std::string, std::int64_t> numbers_;
  std::int64_t next_number_ = 0;
};

}  // namespace simweft::study
