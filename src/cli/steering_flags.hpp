#pragma once

#include "command.hpp"
#include "simweft/scenario/continuation.hpp"

namespace simweft::cli {

/// `more`, and then the flags that pace, save, continue and replay a run.
std::vector<Flag> steering_flags(std::vector<Flag> more);

/// Puts what they ask for into `options`, and returns the overrides of the run that is continued or replayed.
std::vector<Override> read_steering(const Arguments& arguments, RunOptions& options);

/// --debug: "5 s..7 s", "5 s..", "..7 s", or "5 s" for that time alone.
std::optional<TimeWindow> debug_window(const Arguments& arguments);

}  // namespace simweft::cli
