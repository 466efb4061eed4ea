#pragma once

#include <optional>
#include <string>
#include <vector>

#include "description.hpp"
#include "simweft/core/fields.hpp"
#include "simweft/core/type.hpp"

namespace simweft::fmu {

/// What a scenario chooses for an FMU. It is plain data, so that it can go to a child process.
struct Choices {
  struct Start {
    /// A position in Description::variables.
    std::uint64_t variable = 0;
    Value value;
    SIMWEFT_FIELDS(variable, value)
  };

  /// Where the FMU is unpacked.
  std::string folder;
  bool model_exchange = false;
  Duration step;
  std::optional<double> tolerance;
  bool logging = false;
  /// Whether co-simulation may use event mode and early return.
  bool events = true;
  std::vector<Start> starts;
  /// The variables that are output ports, besides the FMU's outputs.
  std::vector<std::uint64_t> exposed;
  SIMWEFT_FIELDS(folder, model_exchange, step, tolerance, logging, events, starts, exposed)
};

/// A variable with the lengths that its axes have in one scenario.
struct Slot {
  const Variable* variable = nullptr;
  std::vector<std::size_t> shape;
  /// The number of its elements.
  std::size_t size = 1;

  /// Appends the elements of `value`, in the form and the order that the FMU takes. Throws an Error if the
  /// value has another shape, or an element does not fit the variable's type.
  void flatten(const Value& value, std::vector<Value>& elements) const;
  /// The opposite.
  Value assemble(const Value* elements) const;
};

/// The type of the variable's port. An array is a list, or a list of lists.
Type type_of(const Variable& variable);

inline bool is_tolerance(double number) { return number >= 1e-14 && number < 1; }

/// An FMU as a scenario uses it.
class Plan {
 public:
  /// Throws an Error if the length of an array cannot be told.
  Plan(Description described, Choices chosen);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  Interface interface() const {
    return choices.model_exchange ? Interface::model_exchange : Interface::co_simulation;
  }
  const Abilities& abilities() const {
    return *description.interfaces[static_cast<std::size_t>(interface())];
  }
  bool uses_events() const {
    return choices.model_exchange || (abilities().has_event_mode && may_split_steps());
  }
  bool may_stop_early() const { return uses_events() || (abilities().returns_early && may_split_steps()); }
  /// The first multiple of the step after `time`.
  Time end_of_step(Time time) const {
    return Time::from_ns(time.ns() - time.ns() % choices.step.ns()) + choices.step;
  }
  /// The relative tolerance, unless the FMU's own solver is left to choose it.
  std::optional<double> tolerance() const;
  std::string binary_file() const;

  Slot slot_of(const Variable& variable) const;

  const Description description;
  const Choices choices;
  Ports ports;
  /// By port.
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;

 private:
  /// An event between two steps makes the next one shorter, which not every FMU can take.
  bool may_split_steps() const { return choices.events && abilities().varies_step; }

  /// The values of the variables that can give an array's length, by their references.
  std::unordered_map<std::uint32_t, std::uint64_t> lengths_;
};

}  // namespace simweft::fmu
