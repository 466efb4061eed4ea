#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "simweft/core/settings.hpp"
#include "simweft/results/writer.hpp"

namespace simweft {

class ResultsReader;

/// Which ports to record, and how often.
struct RecordPlan {
  struct Pattern {
    /// "simulator.port", where `*` stands for any text.
    std::string text;
    /// If above zero, only the messages of the first time in each such interval are kept.
    Duration every;
    Location at;
  };

  /// Of several that match a port, the last decides. Nothing stands for every port, thinned by `every`.
  std::optional<std::vector<Pattern>> patterns;
  Duration every;
};

/// Reads the keys `ports` and `every`, or `ports_key` in place of `ports`. The caller finishes the section.
RecordPlan read_record_plan(Section& section, std::string_view ports_key = "ports");

/// Keeps the messages of the ports that a plan names.
class Recorder final : public Observer {
 public:
  /// Adds a problem for each pattern that matches no output port.
  Recorder(const RecordPlan& plan, const CouplingScheme& scheme, Problems& problems);

  /// Whether a pattern matches the port. Recording every port by default names none.
  bool names(Endpoint output) const;
  /// Whether there is nothing to record, so that the bus need not be observed.
  bool idle() const { return ports_->empty(); }

  /// From now on, passes the rows in batches to a run that has begun. The writer must outlive the recorder.
  void stream_to(ResultsWriter& writer, std::int64_t run);

  void sent(Tag tag, Endpoint from, const Value& value) override;

  /// Records a row that no simulator sent, whatever the plan says.
  void note(const Trace::Port& port, Tag tag, const Value& value);
  /// Returns once the rows so far are in the file that it streams to, if any.
  void flush();

  /// How far it has come, for a checkpoint, and its way back.
  Value save() const;
  void restore(const Value& state);
  /// The number of rows that were recorded before the state that it took up was saved.
  std::uint64_t inherited() const { return inherited_; }
  /// Records those rows again, from the run that holds them.
  void inherit(const ResultsReader& results, std::int64_t run);

  /// The rows that have not been passed on: all of them, without stream_to().
  Trace take();
  /// Passes on the last rows and ends the run that it streams to, as ResultsWriter::end() does.
  Outcome end(const RunResult& result);

 private:
  struct Output {
    bool recorded = false;
    bool named = false;
    std::uint32_t position = 0;
    Duration every;
    /// The latest time that was kept, or nothing.
    std::optional<Time> kept;
  };

  std::uint32_t position_of(const Trace::Port& port);
  void keep(Tag tag, std::uint32_t port, const Value& value);

  std::vector<std::vector<Output>> outputs_;
  std::shared_ptr<const std::vector<Trace::Port>> ports_;
  std::vector<Trace::Row> rows_;
  std::string texts_;
  std::uint64_t count_ = 0;
  std::uint64_t inherited_ = 0;
  std::size_t bytes_ = 0;
  std::chrono::nanoseconds due_{};
  ResultsWriter* writer_ = nullptr;
  std::int64_t run_ = 0;
};

}  // namespace simweft
