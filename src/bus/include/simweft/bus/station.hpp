#pragma once

#include <memory>
#include <vector>

#include "simweft/bus/inbox.hpp"
#include "simweft/bus/stopwatch.hpp"

namespace simweft::bus {

/// Something that a station did at a tag. It counts only once no failure can come at or before that tag.
struct Entry {
  enum class What : std::uint8_t {
    /// `value` left on the output port `index`.
    sent,
    /// The route `index` brought an input; `value` is a record of the tag `sent` and the `value`.
    delivered,
    /// `value` is the state after the step.
    stepped,
    /// The step was close to the limit on microsteps; `value` lists the names of those that took part.
    looping,
  };

  Tag tag;
  StationId station = 0;
  std::uint32_t index = 0;
  What what = What::sent;
  Value value;
};

/// What steps leave behind for the bus to pass on. One outbox serves any number of stations on one thread.
struct Outbox {
  std::vector<Delivery> deliveries;
  std::vector<Entry> entries;
  /// Room for the messages of one call.
  std::vector<Message> scratch;

  std::size_t size() const { return deliveries.size() + entries.size(); }
};

/// What all stations of a run share.
struct StationRules {
  std::uint64_t max_microsteps = 0;
  /// Steps at these times, inclusive, enter their inputs and states.
  Time trace_from = never;
  Time trace_to;

  bool traces(Time time) const { return time >= trace_from && time <= trace_to; }
};

/// The tag of the step, and the station, at which a run failed.
struct Failure {
  Tag tag;
  StationId station = 0;
  RunError error;

  /// Rule 10.
  bool precedes(const Failure& other) const {
    return std::tie(tag, station) < std::tie(other.tag, other.station);
  }
};

/// One simulator on the bus, with the inputs that wait for it. It holds the simulator to its contract and
/// turns its outputs into deliveries. A station shares nothing that changes, so each may have its own thread.
///
/// Only Interrupted is thrown. Any other error becomes the station's failure, after which it makes no step.
class alignas(64) Station {
 public:
  /// The wiring and the rules must outlive it.
  Station(const Wiring& wiring, const StationRules& rules, StationId id);

  void start();
  /// In place of start(), for a run that was saved at `time`.
  void restore(const Value& state, Time time);
  void finish(Time time);

  /// The tag of the next step, as far as the inputs that have come tell; never_tag if there is none.
  Tag due() const { return failure_ ? never_tag : std::min(next_, inbox_.first()); }
  /// The earliest tag at which it could send something more, unless another input comes.
  Tag earliest_output() const;

  Inbox& inbox() { return inbox_; }
  const Inbox& inbox() const { return inbox_; }

  /// The first half of the step at `tag`, which needs every input of an earlier tag to have come. It does
  /// nothing unless an event is due whose outputs were not given yet. If it fails, nothing is delivered.
  void output(Tag tag, Outbox& outbox) {
    if (tag == next_ && !gave_outputs_) give_outputs(outbox);
  }
  /// The second half, which needs every input of `tag` to have come.
  void transition(Tag tag, Outbox& outbox);

  /// Whether advance() would do anything.
  bool can_advance(Tag horizon, Tag end) const {
    const Tag tag = due();
    return tag < end && tag.microstep <= rules_->max_microsteps &&
           (tag < horizon || (tag == horizon && tag == next_ && !gave_outputs_));
  }
  /// Makes the steps that come before `horizon` and `end`, and gives the outputs of the horizon's own tag,
  /// which no input can change. It stops early once `enough()`, asked after each step, is true.
  template <class Enough>
  void advance(Tag horizon, Tag end, Outbox& outbox, Enough enough) {
    while (can_advance(horizon, end)) {
      const Tag tag = due();
      output(tag, outbox);
      if (tag < horizon) transition(tag, outbox);
      if (enough()) break;
    }
  }

  /// Null unless it has failed.
  const Failure* failure() const { return failure_.get(); }
  /// The wall time of the simulator's calls.
  Stopwatch::Clock::duration busy() const { return stopwatch_.total(); }
  /// For one that stands in for a station of another process.
  void set_busy(Stopwatch::Clock::duration total) { stopwatch_.set_total(total); }

 private:
  template <class Work>
  void guarded(Tag tag, Work work);
  void give_outputs(Outbox& outbox);
  void route(const Message& message, std::uint32_t& sequence, Outbox& outbox) const;
  void enter_loop(Tag tag, Outbox& outbox) const;

  Tag next_ = never_tag;
  bool gave_outputs_ = false;
  StationId id_;
  Simulator* simulator_;
  const Wiring* wiring_;
  const StationRules* rules_;
  std::unique_ptr<Failure> failure_;
  Stopwatch stopwatch_;
  Inbox inbox_;
};

}  // namespace simweft::bus
