#pragma once

#include <memory>

#include "binary.hpp"
#include "plan.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/bus/simulator.hpp"

namespace simweft::fmu {

/// The Error that is being handled, if it is the FMU's own. An interruption, or another simulator's failure,
/// is thrown on.
Error current_failure();

/// An instance in this process, with its start values set. The plan and the binary must outlive it.
std::unique_ptr<Simulator> make_simulator(const Plan& plan, const Binary& binary, Monitor& monitor,
                                          const std::string& name);

}  // namespace simweft::fmu
