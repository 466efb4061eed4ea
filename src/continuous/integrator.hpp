#pragma once

#include <cvode/cvode.h>

#include <exception>
#include <memory>
#include <optional>
#include <type_traits>

#include "simweft/continuous/solver.hpp"

namespace simweft::continuous {

/// CVODE, one free step at a time. Its clock starts at each restart, to keep its digits late in a run.
class Integrator {
 public:
  Integrator(const Setup& setup, std::size_t states);
  Integrator(const Integrator&) = delete;
  Integrator& operator=(const Integrator&) = delete;

  std::size_t states() const { return states_; }

  void restart(Time origin, std::span<const double> state, Time end);
  /// Throws an Error if the step fails, or what the system threw.
  void step(System& system);

  /// Throws an Error if that is why the latest steps were so short.
  void refuse_sliding() const;

  /// The last nanosecond that the steps have covered.
  Time reach() const { return reach_; }
  /// `time` lies within the latest step.
  void interpolate(Time time, std::span<double> state);

 private:
  template <class Pointer>
  using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, void (*)(Pointer)>;

  static int evaluate(double time, N_Vector state, N_Vector rates, void* self);
  [[noreturn]] void fail(int flag) const;

  std::size_t states_;
  double first_span_;
  Owned<SUNContext> context_;
  Owned<N_Vector> vector_;
  Owned<SUNMatrix> matrix_;
  Owned<SUNLinearSolver> linear_;
  Owned<SUNNonlinearSolver> nonlinear_;
  Owned<void*> cvode_;

  Time origin_;
  double origin_seconds_ = 0;
  /// The length of the way from the origin to the end.
  Duration span_;
  Time reach_;
  /// Where the latest step ended, in seconds from the origin.
  double reached_ = 0;

  System* system_ = nullptr;
  std::exception_ptr thrown_;
  std::optional<std::size_t> not_finite_;
};

}  // namespace simweft::continuous
