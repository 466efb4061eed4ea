#pragma once

#include "simweft/scenario/run.hpp"

// Each of these sets `options` up to follow an earlier run, and returns that run's overrides. The scenario is
// to be made with them, followed by any that ask "what if". Each throws an InputError for a file that will
// not do.
namespace simweft {

/// Continues from the checkpoint at `path`.
std::vector<Override> resume_from(const std::string& path, RunOptions& options);

/// Repeats a stored run, by default the newest, with the inputs that its hosts sent.
std::vector<Override> replay_from(const std::string& results, std::optional<std::int64_t> run,
                                  RunOptions& options);

}  // namespace simweft
