#pragma once

#include <functional>
#include <memory>

#include "simweft/bus/ranks.hpp"

namespace simweft::mpi {

/// The ranks that `mpirun` started, or this process alone without it. A process can have them only once.
/// Throws an InputError that says how to get MPI if this build has none.
std::unique_ptr<Ranks> world();

/// Every rank calls this, and does its part of one job in `work`. No rank is left waiting for one whose part
/// has ended: asking that one for a letter throws what it threw, or else an Error.
///
/// It returns once all have ended. Rank 0 speaks for the job, so only there is an exception passed on.
void run_job(Ranks& ranks, const std::function<void(Ranks&)>& work);

/// Every rank calls `work`, and if it throws on any, all throw: an InputError with the problems of all ranks,
/// or else what the first rank threw. Without ranks it just calls `work`.
void together(Ranks* ranks, const std::function<void()>& work);

/// The exception that is being handled, as a letter, and the way back. Only the errors of the library keep
/// their type.
std::string current_error_letter();
[[noreturn]] void throw_letter(std::string_view text);

}  // namespace simweft::mpi
