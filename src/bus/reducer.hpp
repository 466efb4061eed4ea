#pragma once

#include <memory>

#include "simweft/bus/coupling.hpp"

namespace simweft::bus {

/// The hidden simulator of a link that integrates or averages. It takes floats in `unit` on its one input.
std::unique_ptr<Simulator> make_reducer(LinkOptions::Reduce reduce, Duration period, const std::string& unit);

}  // namespace simweft::bus
