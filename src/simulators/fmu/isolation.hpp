#pragma once

#include <memory>

#include "plan.hpp"
#include "simweft/bus/blueprint.hpp"
#include "simweft/simulators/child.hpp"

namespace simweft::fmu {

/// The command that starts a host. That for an FMU which is written in Python runs inside `python3`, whose
/// symbols and packages such an FMU expects to find. Throws an Error if the host is not installed.
Command host_command(bool for_python);

/// The same simulator as make_simulator() gives, in a child process. `at` is blamed if its binary does not
/// load.
std::unique_ptr<Simulator> make_isolated(const Plan& plan, const Command& host, const RunSetup& setup,
                                         const Location& at);

}  // namespace simweft::fmu
