#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "simweft/continuous/solver.hpp"

namespace simweft::continuous {

/// Why a hybrid model is asked for its outputs.
struct Moment {
  Time time;
  /// It is time 0 or a multiple of the sample period.
  bool sampled = false;
  /// The events that have just fired.
  std::span<const std::uint32_t> events;

  bool fired(std::uint32_t event) const { return std::ranges::find(events, event) != events.end(); }
};

/// Equations together with the model that owns them and with its events.
class Dynamics : public System {
 public:
  /// Puts a continuous state into the model, for its events, inputs and outputs.
  virtual void load(Time time, std::span<const double> state) = 0;
  virtual void store(std::vector<double>& state) = 0;

  /// Says of each event whether its condition holds in the loaded state. That changes only at a guard's
  /// crossing or by an event or an input.
  virtual void conditions(std::vector<std::uint8_t>& holds) = 0;
  /// Returns whether the events changed the state or the equations.
  virtual bool fire(std::span<const std::uint32_t> events) = 0;

 protected:
  ~Dynamics() = default;
};

/// The schedule of a hybrid model as an atomic DEVS model: samples, events and the solver's silent stops.
///
/// An event fires when its condition comes to hold, or holds at the start. What it sends leaves a microstep
/// later, and an event that it sets off fires a microstep later too. A transition is arrive(), then the
/// model's handling of its inputs, then proceed().
struct Flow {
  Solver solver;
  Duration period = never;
  /// The equations change their form where one of the first `kinks` guards crosses zero.
  std::uint32_t kinks = 0;

  Time now;
  Time next;
  Time next_sample;
  std::vector<std::uint8_t> holds;
  std::vector<std::uint32_t> due;
  std::vector<std::uint32_t> fired;
  bool changed = false;
  /// Whether the model has yet to arrive at the solver's stop.
  bool ahead = false;
  SIMWEFT_FIELDS(solver, period, kinks, now, next, next_sample, holds, due, fired, changed, ahead)

  /// Starts from the model's present state, with a sample.
  void start(Dynamics& dynamics, Time time);

  Duration time_advance() const { return next - now; }
  /// Whether outputs leave at the next event. If so, the model holds the state of that time.
  bool has_output() const { return !solver.failed() && (next == next_sample || !fired.empty()); }
  Moment moment() const { return {next, next == next_sample, fired}; }

  /// Brings the model to `time`. `has_input` makes sure that it holds that time's state.
  void arrive(Dynamics& dynamics, Time time, bool imminent, bool has_input);
  /// `disturbed` says that an input changed the state or the equations.
  void proceed(Dynamics& dynamics, bool disturbed);
};

}  // namespace simweft::continuous
