#pragma once

#include <memory>

#include "simweft/bus/blueprint.hpp"
#include "simweft/simulators/child.hpp"

namespace simweft::process {

/// A `process` simulator as its scenario gives it.
struct Program {
  Command command;
  Value params;
  /// Where the command stands.
  Location at;
};

/// Whether JSON can hold `value`, which it cannot if a number in it is not finite.
bool fits_json(const Value& value);

/// Starts the program and learns its ports.
std::unique_ptr<Simulator> start_program(const Program& program, const RunSetup& setup);

}  // namespace simweft::process
