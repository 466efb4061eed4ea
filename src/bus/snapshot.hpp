#pragma once

#include "system.hpp"

namespace simweft::bus {

/// The state of a system in which every tag up to `time`, and none later, has run.
Value save_system(System& system, Time time);

/// Takes up a saved state in place of starting the stations, and returns its time. Throws an Error if it is
/// not of this system.
Time restore_system(System& system, const Value& state);

}  // namespace simweft::bus
