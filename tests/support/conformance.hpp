#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "simweft/bus/simulator.hpp"

namespace simweft::test {

/// A sample input. The value is made to fit the port's type, so `3` will do for a float.
struct Stimulus {
  Time time;
  std::string port;
  Value value;
  std::uint64_t microstep = 0;
};

struct Emitted {
  Tag tag;
  std::string port;
  Value value;
};

/// Runs one simulator with `inputs` up to `until`, and returns what it sends.
std::vector<Emitted> drive(Simulator& simulator, const std::vector<Stimulus>& inputs, Time until);

/// Makes a fresh simulator, the same each time.
using SimulatorFactory = std::function<std::unique_ptr<Simulator>()>;

enum class Saves : std::uint8_t { yes, no };

/// Drives a kind of simulator with `inputs` up to `until`, and reports as test failures where it breaks the
/// contract of Simulator:
///
/// - its ports have distinct names, known units, and do not change;
/// - it sends something, only on its ports, and in exactly their types, appending to what is there;
/// - its next events are at the tags that the rules of time allow;
/// - a second one sends the same, also when the two take turns and when its calls come from other threads;
/// - saving changes nothing, and a fresh one that restores the encoded state after every step sends the same.
///
/// It makes a simulator for each step, so keep the run to some tens of steps.
void check_conformance(const SimulatorFactory& create, const std::vector<Stimulus>& inputs, Time until,
                       Saves saves = Saves::yes);

}  // namespace simweft::test
