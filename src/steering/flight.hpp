#pragma once

#include <atomic>
#include <optional>

#include "simweft/steering/pilot.hpp"

namespace simweft::steering {

/// A run between two legs, and what can be done to it there.
class Flight {
 public:
  Flight(const Pilot::Parts& parts, const BusOptions& options, Checkpoint::Origin origin);

  /// Everything up to and at this time is done. It is -1 ns before the first step.
  Time done() const { return outcome_.time; }
  /// The first time that is still open, at which an input is sent.
  Time now() const { return done() + 1ns; }
  const Outcome& outcome() const { return outcome_; }

  void start() { outcome_ = bus.start(); }
  /// Goes on to `target`, or as far as the bus's gate lets it.
  void advance(Time target) { outcome_ = bus.run(target); }

  /// Sends an input and records that. Throws an Error, and changes nothing, for a wrong port or value.
  void send(const std::string& port, const std::string& value);

  /// Throws an Error that names the simulators that cannot save their state.
  void save(const std::string& path);
  /// In place of start(). Throws an Error if the checkpoint is not of this run.
  void restore(const Checkpoint& checkpoint);
  /// Records again the rows from before the checkpoint, if they are still to be found.
  void inherit_rows(const Checkpoint& checkpoint);

  Pilot::Parts parts;
  Bus bus;
  Time until;
  Checkpoint::Rows rows;

 private:
  Checkpoint::Origin origin_;
  Outcome outcome_{.time = Time::from_ns(-1)};
};

/// "before 10 s" or "after 7.5 s", whichever is the rounder name for the point at which `done` is done.
std::string position_text(Time done);

}  // namespace simweft::steering
