#include "local_controller.hpp"

#include <limits>

namespace simweft::bus {
namespace {

// Whether rounds pay depends on the work in each, which changes during a run and cannot be known before. So
// they run on credit: what they gain is added, what they lose is taken off, and a small share of all wall
// time is granted for trying again. That share bounds what threads can cost a run that is too fine for them.
constexpr int share_for_trials = 50;
constexpr auto least_credit = 50us;
constexpr auto most_credit = 2ms;

}  // namespace

LocalController::LocalController(System& system, const BusOptions& options)
    : system_(system),
      threads_(std::max(1U, std::min(options.threads, system.wiring.size()))),
      grants_(options.grants == BusOptions::Grants::automatic && threads_ == 1 ? BusOptions::Grants::lockstep
                                                                               : options.grants),
      lockstep_(system) {}

void LocalController::run() {
  if (!system_.interrupted) system_.attempt([&] { grant(); });
}

void LocalController::grant() {
  lockstep_.reschedule();
  switch (grants_) {
    case BusOptions::Grants::lockstep:
      steps(std::numeric_limits<std::uint64_t>::max());
      break;
    case BusOptions::Grants::horizons:
      while (rounds().round()) continue;
      break;
    case BusOptions::Grants::alternating:
      while (steps(2) && rounds().round()) lockstep_.reschedule();
      break;
    case BusOptions::Grants::automatic:
      while (save_up() && spend()) continue;
  }
}

/// Makes steps in lockstep, and returns whether the run goes on.
bool LocalController::steps(std::uint64_t count) {
  for (; count > 0; --count) {
    if (!system_.reach(lockstep_.next())) return false;
    lockstep_.step();
    system_.commit_step(lockstep_.entries());
  }
  return true;
}

/// Runs in lockstep until there is credit for rounds, and returns whether the run goes on.
bool LocalController::save_up() {
  constexpr std::uint64_t longest_stride = 64;
  std::uint64_t stride = 1;
  for (auto before = Stopwatch::Clock::now(); credit_ < least_credit;) {
    if (!steps(stride)) return false;
    const auto now = Stopwatch::Clock::now();
    const auto span = now - std::exchange(before, now);
    credit_ += span / share_for_trials;
    stride = span < least_credit ? std::min(2 * stride, longest_stride) : 1;
  }
  return true;
}

/// Runs in rounds until the credit is used up, and returns whether the run goes on.
bool LocalController::spend() {
  auto before = Stopwatch::Clock::now();
  while (credit_ > 0ns) {
    if (!rounds().round()) return false;
    const auto now = Stopwatch::Clock::now();
    credit_ += rounds_->gain() + (now - std::exchange(before, now)) / share_for_trials;
    credit_ = std::min<Stopwatch::Clock::duration>(credit_, most_credit);
  }
  lockstep_.reschedule();
  credit_ -= Stopwatch::Clock::now() - before;
  return true;
}

Rounds& LocalController::rounds() { return rounds_ ? *rounds_ : rounds_.emplace(system_, threads_); }

}  // namespace simweft::bus
