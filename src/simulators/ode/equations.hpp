#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/continuous/solver.hpp"
#include "simweft/core/expression.hpp"
#include "simweft/core/settings.hpp"
#include "simweft/devs/model_type.hpp"

namespace simweft::ode {

/// Equations as a scenario writes them. Every name is a position in one list of variables: the time, the
/// states that have a rate, and then the rest.
struct Equations {
  static constexpr std::size_t time = 0;
  static constexpr std::size_t first_state = 1;

  struct Assignment {
    std::size_t variable;
    Expression value;
  };
  struct Input {
    std::size_t variable;
    /// Made for each message.
    std::vector<Assignment> set;
  };
  struct Event {
    Expression when;
    std::vector<Assignment> set;
    Expression send;
  };

  std::vector<std::string> names;
  std::vector<double> start;
  double seconds_per_unit = 1;
  Duration sample;
  continuous::Setup setup;

  /// The `outputs`, each after those that it uses.
  std::vector<Assignment> formulas;
  /// The positions of the formulas that the rates and the guards need.
  std::vector<std::size_t> for_rates;
  std::vector<std::size_t> for_guards;

  std::vector<Expression> rates;
  /// The comparisons in the rates come first.
  std::vector<Expression> guards;
  std::uint32_t kinks = 0;
  std::vector<Input> inputs;
  std::vector<Event> events;

  /// The output ports carry these variables, and then the events.
  std::vector<std::size_t> shown;
  Ports ports;
};

/// `params` takes the place of some of the section's own, and may be null. Gives nothing after adding
/// problems.
std::optional<Equations> read_equations(Section& section, const Setting* params);

Prototype make_prototype(Equations equations);

}  // namespace simweft::ode
