#pragma once

#include <string>

#include "simweft/results/writer.hpp"

namespace simweft {

/// The event's value; of a DEVS simulator's state, only the states of its components, by name.
Value shown_value(const DebugEvent& event);
/// One line: "5 s: delivered a.out -> b.in: 2.5". A long value is cut.
std::string to_string(const DebugEvent& event);

/// Keeps what is sent, delivered and dropped in a window of time, and each simulator's state after its steps.
/// The events go to the results file and, a line each, to the monitor's log.
class DebugTrace final : public Observer, public Tracer {
 public:
  /// Traces a run that has begun. The scheme, the monitor and the writer must outlive it.
  DebugTrace(TimeWindow window, const CouplingScheme& scheme, Monitor& monitor, ResultsWriter& writer,
             std::int64_t run)
      : window_(window), scheme_(scheme), monitor_(monitor), writer_(writer), run_(run) {}

  /// It must outlive the bus's run.
  void attach(Bus& bus);

  void sent(Tag tag, Endpoint from, const Value& value) override;
  void delivered(Tag tag, const Link& link, Tag sent, const Value& value) override;
  void undelivered(Tag arrival, const Link& link, Tag sent, const Value& value) override;
  void dropped(Tag tag, Endpoint from, const Value& value) override;
  void stepped(Tag tag, std::uint32_t simulator, const Value& state) override;

 private:
  std::string path(const Link& link) const;
  void keep(DebugEvent event);

  TimeWindow window_;
  const CouplingScheme& scheme_;
  Monitor& monitor_;
  ResultsWriter& writer_;
  std::int64_t run_;
};

}  // namespace simweft
