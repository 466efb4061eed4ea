#pragma once

#include <vector>

#include "database.hpp"
#include "simweft/results/run.hpp"

namespace simweft::results {

/// Puts runs into the tables of a results file. The caller holds a transaction.
class Tables {
 public:
  explicit Tables(Database& database);

  /// Adds a run that reads as running, and returns its number.
  std::int64_t insert_run(const RunInfo& info);
  /// Adds the rows of a run from `seq` on.
  void insert_rows(std::int64_t run, std::int64_t seq, const Trace& trace);
  void insert_event(std::int64_t run, std::int64_t seq, const DebugEvent& event);
  void insert_measures(std::int64_t run, std::span<const Measured> measures);
  /// Stores all of `result` but its measures.
  void end_run(std::int64_t run, const RunResult& result);

  /// Notes that this process is still at work on the run.
  void confirm(std::int64_t run);
  /// Marks as failed a run that will never end.
  void abandon(std::int64_t run);
  /// Abandons the runs whose process on this host is gone.
  void abandon_orphans();

  std::int64_t open_analysis(const Analysis& analysis, bool fresh);
  void conclude(std::int64_t analysis, const Value& answer);

  /// Forgets the keys that it remembers, after a transaction was rolled back.
  void forget();

 private:
  std::int64_t provenance_key(const std::shared_ptr<const Provenance>& provenance);
  const std::vector<std::int64_t>& port_keys(const std::shared_ptr<const std::vector<Trace::Port>>& ports);

  Database& database_;
  std::string host_;
  Statement find_provenance_;
  Statement insert_run_;
  Statement end_run_;
  Statement end_heartbeat_;
  Statement insert_measure_;
  Statement find_port_;
  Statement set_recorded_;
  Statement insert_event_;
  Statement insert_row_;
  Statement insert_many_rows_;
  Statement append_many_rows_;

  std::shared_ptr<const Provenance> provenance_;
  std::int64_t provenance_key_ = 0;
  std::shared_ptr<const std::vector<Trace::Port>> ports_;
  std::vector<std::int64_t> port_keys_;
};

}  // namespace simweft::results
