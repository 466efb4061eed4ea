#pragma once

#include <span>
#include <string>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

namespace simweft::continuous {

/// `bdf` solves stiff and non-stiff equations alike. `adams` is quicker on smooth ones that are not stiff.
SIMWEFT_ENUM(Method, bdf, adams)

struct Options {
  Method method = Method::bdf;
  /// Each step keeps a state's error below `tolerance` times its size, plus `absolute_tolerance`.
  double tolerance = 1e-10;
  double absolute_tolerance = 1e-12;
  Duration max_step = never;
  SIMWEFT_FIELDS(method, tolerance, absolute_tolerance, max_step)

  /// Throws a ParameterError that names the field.
  void validate() const;
  friend bool operator==(const Options&, const Options&) = default;
};

/// Ordinary differential equations. `time` is in seconds, and may lie ahead of the run or go back. Between
/// two restarts of the solver, both functions must depend on their arguments alone.
class System {
 public:
  /// A rate that is not finite makes the solver try a shorter step. An exception ends the integration.
  virtual void derivatives(double time, std::span<const double> state, std::span<double> rates) = 0;

  /// The solver stops at the first nanosecond at which one of these has passed from above zero to not above
  /// zero, or back.
  virtual void guards(double time, std::span<const double> state, std::span<double> values) = 0;

  /// What to call a state in a message.
  virtual std::string name(std::size_t state) const { return "state " + std::to_string(state); }

 protected:
  ~System() = default;
};

}  // namespace simweft::continuous
