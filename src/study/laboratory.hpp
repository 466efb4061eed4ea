#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "design.hpp"
#include "simweft/study/options.hpp"

namespace simweft::study {

/// All that a process needs, besides the scenario, to make the runs of one design point.
struct Recipe {
  Levels levels;
  std::vector<RecordPlan::Pattern> series;
  /// A hash of the resolved scenario and the files that it reads.
  std::uint64_t fingerprint = 0;
};

/// A design point that has been checked.
struct DesignPoint {
  struct Measure {
    std::string unit;
    bool grouped = false;
  };

  Recipe recipe;
  /// What its runs have in common.
  RunInfo info;
  /// Why a simulator failed to start, if one did. Then `measures` is empty.
  std::string start_failure;
  std::map<std::string, Measure> measures;

  /// The measure that `name` is, or is a group of; or null. Throws an Error if it cannot have groups.
  const Measure* find(const std::string& name) const;
};

/// Makes the runs of a scenario's design points. Every member may be called from any thread.
class Laboratory {
 public:
  /// Whether a simulator that fails to start is a problem, or is left to fail its runs.
  enum class Starting : std::uint8_t { must_succeed, may_fail };

  /// The arguments must outlive it.
  Laboratory(const ScenarioFile& file, std::span<const Override> overrides, const Options& options,
             Starting starting = Starting::may_fail)
      : file_(file), overrides_(overrides), options_(options), starting_(starting) {}

  const Options& options() const { return options_; }
  std::span<const Override> overrides() const { return overrides_; }
  const ScenarioFile& file() const { return file_; }

  /// The scenario with no factor set.
  Scenario read(const Scenario::ReadRest& read_rest) const;

  /// Throws an InputError with the problems of the points. These are numbered by their positions.
  std::vector<DesignPoint> prepare(std::span<const Levels> points,
                                   const std::vector<RecordPlan::Pattern>& series = {});

  /// Throws Interrupted, or an Error if the point's input is no longer what it was. Whatever else goes wrong
  /// is the run's outcome.
  Run::Kept replicate(const Recipe& recipe, std::uint64_t replication);

 private:
  DesignPoint prepare_one(const Levels& levels, const std::vector<RecordPlan::Pattern>& series);
  Scenario load(const Levels& levels, Monitor& monitor) const;
  std::uint64_t fingerprint(const Scenario& scenario) const;
  Scenario scenario_for(const Recipe& recipe, Monitor& monitor);
  void remember(std::uint64_t fingerprint, const Scenario& scenario);

  const ScenarioFile& file_;
  const ScenarioFile point_file_ = file_.for_one_point();
  std::span<const Override> overrides_;
  const Options& options_;
  Starting starting_;

  std::mutex mutex_;
  /// The latest scenarios, by their fingerprints. Each holds its tables, so a large design cannot keep all.
  std::deque<std::pair<std::uint64_t, Scenario>> loaded_;
};

}  // namespace simweft::study
