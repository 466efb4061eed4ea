#pragma once

#include "simweft/hla/link.hpp"

namespace simweft::hla {

/// A link through the plug-in for the standard C++ API. `address` is the RTI's local settings designator.
std::unique_ptr<RtiLink> connect_by_plugin(const std::string& address);

}  // namespace simweft::hla
