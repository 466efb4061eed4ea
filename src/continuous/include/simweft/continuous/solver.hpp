#pragma once

#include <memory>
#include <vector>

#include "simweft/continuous/system.hpp"
#include "simweft/core/codec.hpp"

namespace simweft::continuous {

/// What a Solver integrates, apart from the equations.
struct Setup {
  Options options;
  std::size_t guards = 0;
  /// Each state's usual size, which scales its absolute tolerance. Empty for all 1.
  std::vector<double> nominals;
  /// Whether state_at() may be asked for times between two stops, as when inputs can arrive. The solver then
  /// stops after each of its steps.
  bool interruptible = true;
  SIMWEFT_FIELDS(options, guards, nominals, interruptible)
};

/// Integrates a System with CVODE, from stop to stop on the grid of nanoseconds. Its steps are free: where it
/// is told to stop never changes the trajectory. A copy, and a solver that was saved through its Codec, go on
/// bit for bit, by replaying the steps since the latest restart.
///
/// The owner calls restart(), then look_ahead() to learn its next event, and at that time look_ahead() again,
/// after a restart() if it has changed the state or the equations.
class Solver {
 public:
  Solver() : Solver(Setup{}) {}
  explicit Solver(const Setup& setup);
  Solver(const Solver& other);
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver other) noexcept;
  ~Solver();

  /// Starts afresh, with a stop at `time`. The equations are never evaluated past `end`, which is the last
  /// stop until the next restart. Throws an Error if events have come to follow each other without end.
  void restart(System& system, Time time, std::span<const double> state, Time end = never);

  /// Goes on from the present stop to the next, and returns its time: `limit`, a guard's crossing, or an
  /// earlier time at which there is nothing to do but call this again. `limit` must be past the present stop.
  /// Where the integration fails it stops, and only the next call throws, since an input or the end of the
  /// run may come first.
  Time look_ahead(System& system, Time limit);

  const Options& options() const;
  /// Goes on from the present stop with these options. It costs nothing if they are the same.
  void use(const Options& options);

  Time stop() const;
  /// Whether the integration failed at the stop. The state there is then not known.
  bool failed() const;
  /// Whether any guard, or that guard, crossed zero at the stop.
  bool crossed() const;
  bool crossed(std::size_t guard) const;

  /// The state at a time from the previous stop to the present one. It is valid until the next call.
  std::span<const double> state_at(System& system, Time time);

  Value save() const;
  void load(const Value& saved);
  /// Whether both have as many states and guards.
  bool is_sized_like(const Solver& other) const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft::continuous

template <>
struct simweft::Codec<simweft::continuous::Solver> {
  static Type type() { return {}; }
  static Value write(const continuous::Solver& solver) { return solver.save(); }
  static void read(continuous::Solver& solver, const Value& value) { solver.load(value); }
};
