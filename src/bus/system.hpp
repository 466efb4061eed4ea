#pragma once

#include <optional>
#include <vector>

#include "simweft/bus/ledger.hpp"

namespace simweft::bus {

/// A run in progress, as the ways of granting time share it.
struct System {
  System(const CouplingScheme& scheme, Monitor& monitor, std::uint64_t max_microsteps);
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  /// Calls `work`, and notes if that is interrupted.
  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const Interrupted&) {
      interrupted = true;
    }
  }

  /// Keeps the least failure.
  void fail(const Failure& other) {
    if (!halted && (!failure || other.precedes(*failure))) failure = other;
  }
  void check(const Station& station) {
    if (station.failure() != nullptr) fail(*station.failure());
  }

  void deliver(Delivery&& delivery) {
    stations[wiring.routes()[delivery.route].receiver].inbox().push(std::move(delivery));
  }

  /// The first tag that must not run: the one after `until`, or after the tag of a failure.
  Tag end() const { return failure ? failure->tag.after({}) : after_until; }

  /// Moves on to `tag`, before which every station has finished, and commits what came before it. Returns
  /// whether there is a step to make there. Throws Interrupted.
  bool reach(Tag tag);
  /// Takes the entries of the step that every station has just finished.
  void commit_step(std::vector<Entry>& entries);
  /// Fails the run for a cause outside the stations: no more is to run or to be committed.
  void halt(Failure cause);

  Monitor& monitor;
  const Wiring wiring;
  StationRules rules;
  std::vector<Station> stations;
  /// The stations' names as the monitor takes them.
  std::vector<const std::string*> names;
  Ledger ledger;

  /// BusOptions::gate. Its refusal brings `after_until` forward.
  std::function<bool()> gate;
  Tag after_until;
  /// Everything before this tag is done and committed.
  Tag reached;
  std::optional<Failure> failure;
  bool halted = false;
  bool interrupted = false;
};

/// Grants time to the stations of a system.
class Controller {
 public:
  virtual ~Controller() = default;

  /// Runs until the system's end, or until it is interrupted.
  virtual void run() = 0;
  /// Called after the stations were told that the run has finished.
  virtual void finish() {}
};

}  // namespace simweft::bus
