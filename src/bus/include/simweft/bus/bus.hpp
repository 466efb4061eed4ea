#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/bus/coupling.hpp"
#include "simweft/bus/monitor.hpp"

namespace simweft {

class Carrier;
class Ranks;

/// Sees what is sent during a run. Observers have no effect on the result.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Called on the thread that runs the bus, in the order of tag, sender's name and order of sending, and
  /// only once no failure can come at or before `tag`. An Error from it fails the run. What hidden
  /// simulators send is left out.
  virtual void sent(Tag tag, Endpoint from, const Value& value) = 0;
};

/// Sees the inner workings of a run, for debugging. It is called as an Observer is, and likewise has no
/// effect on the result.
class Tracer {
 public:
  virtual ~Tracer() = default;

  /// The link's receiver took `value`, in its own type and unit, at `tag`.
  virtual void delivered(Tag tag, const Link& link, Tag sent, const Value& value) = 0;
  /// The run ended before `arrival`. These calls come last, from finish() or as the run fails.
  virtual void undelivered(Tag arrival, const Link& link, Tag sent, const Value& value) = 0;
  /// No link leaves the port on which `value` was sent.
  virtual void dropped(Tag tag, Endpoint from, const Value& value) = 0;
  /// The simulator at that position made a step. `state` is what it saved afterwards, or none if it cannot.
  virtual void stepped(Tag tag, std::uint32_t simulator, const Value& state) = 0;
};

enum class Status : std::uint8_t { finished, failed, interrupted };
std::string_view to_string(Status status);

struct Outcome {
  Status status = Status::finished;
  /// `until` for a finished run, otherwise the time at which it stopped.
  Time time;
  /// A hash of every message that was sent.
  std::string digest;
  /// Deliveries that fall after `until`.
  std::uint64_t undelivered = 0;
  /// Why a failed run failed.
  std::optional<RunError> failure;
  /// The wall time that each simulator's calls took, in seconds and by its position in the scheme. For calls
  /// of under a few microseconds it is estimated from a sample.
  std::vector<double> wall_seconds;
};

struct BusOptions {
  /// An event past this microstep fails the run as an endless loop.
  std::uint64_t max_microsteps = 100'000;
  unsigned threads = 1;

  /// How grants are made, which never changes the result. `lockstep` grants one tag at a time; `horizons`
  /// lets each simulator run up to its horizon; `automatic` uses horizons where that keeps more than one
  /// thread busy; `alternating` changes between the two all the time, to check that this does no harm.
  enum class Grants : std::uint8_t { automatic, lockstep, horizons, alternating };
  Grants grants = Grants::automatic;

  /// Is asked before the first step of each time. If it says no, run() returns as if its `until` were just
  /// before that time. It is for a run on one thread, whose grants are not `horizons` or `alternating`.
  std::function<bool()> gate;

  /// Spreads the run over these ranks, with one thread each. Every rank makes the same calls on a bus of its
  /// own, whose scheme has a stand_in() for each simulator of another rank. All learn the status, but only
  /// rank 0 calls its observers and has the rest of the outcome. It must outlive the bus.
  Ranks* ranks = nullptr;
  /// Carries the messages between the ranks in place of their letters. Every link between two ranks then
  /// needs a delay. It must outlive the bus.
  Carrier* carrier = nullptr;
};

/// The DEVS BUS: runs a coupling scheme by the rules of time.
class Bus {
 public:
  /// The scheme and the monitor must outlive the bus.
  Bus(CouplingScheme& scheme, Monitor& monitor, BusOptions options = {});
  ~Bus();

  /// The observer must outlive the run.
  void observe(Observer& observer);
  /// Tells `tracer`, which must outlive the run, of what happens at the times `from` to `to` inclusive.
  void trace(Tracer& tracer, Time from, Time to);

  /// Runs every tag whose time is at most `until`. Failures and interruptions are reported, not thrown, and
  /// are final. After a run that finished, a later `until` carries on from there.
  Outcome run(Time until);

  /// Starts the simulators if that has not happened, and makes no step. At first the outcome's time is -1 ns.
  Outcome start();
  /// After start() or a run that finished, in one process: the time of the next step, or never.
  Time next() const;
  /// Likewise: sends `value`, which is of the port's type, from outside at the first time that has not run.
  /// It arrives as over a link without a delay, after the simulators' messages, and counts for the digest.
  void inject(Endpoint input, Value value);

  /// Ends a run that finished: tells each simulator so, and returns the outcome, which a failure here
  /// changes.
  Outcome finish();

  /// The state of a finished run: simulators, messages in flight and digests. Throws an Error that names the
  /// simulators that cannot save theirs.
  Value save();
  /// Takes up a saved state before the first run(), on a scheme with the same simulators and links.
  void restore(const Value& state);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft
