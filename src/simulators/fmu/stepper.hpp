#pragma once

#include <memory>

#include "instance.hpp"

namespace simweft::fmu {

/// What moves an instance through the time between events: the FMU's own solver, or ours.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Leaves event mode at `time`. The FMU's next time event, if any, is at `next_event`.
  virtual void resume(double time, std::optional<double> next_event) = 0;

  /// Moves from `from` to `to`, or to an event before that. `length` is the difference, free of rounding.
  virtual Stop advance(double from, double to, double length) = 0;

  /// The state of the instance and of the stepper.
  virtual Value save() = 0;
  virtual void restore(const Value& state) = 0;
};

std::unique_ptr<Stepper> co_simulation(Instance& instance);
std::unique_ptr<Stepper> model_exchange(Instance& instance, const Plan& plan);

}  // namespace simweft::fmu
