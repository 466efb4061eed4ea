#pragma once

#include <memory>
#include <string>

#include "simweft/bus/blueprint.hpp"

namespace simweft {

/// The kind `fmu`: an FMU of FMI 2 or 3, for co-simulation or model exchange, with the keys of docs/fmu.md.
/// Its simulators must go on the bus with the same `step` as their section gives.
std::unique_ptr<Blueprint> read_fmu(Section& section, InputFiles& files);

/// An FMU's abilities and variables, for people. Runs none of its code. Throws an InputError for a bad file.
std::string describe_fmu(const std::string& path);

}  // namespace simweft

/// The whole work of the child process that hosts an isolated FMU, which it ends.
extern "C" [[noreturn]] void simweft_host_fmu();
