#pragma once

#include <memory>

#include "simweft/bus/blueprint.hpp"

namespace simweft {

/// The kind `process`: any program that speaks the protocol of docs/protocol.md. Reads the keys `command`,
/// `params`, `env`, `channel` and `timeout`. Each simulator made from the blueprint starts the program anew.
std::unique_ptr<Blueprint> read_process(Section& section, InputFiles& files);

}  // namespace simweft
