#include "rounds.hpp"

namespace simweft::bus {

Rounds::Rounds(System& system, unsigned threads)
    : system_(system),
      horizons_(system.wiring),
      quota_(std::clamp<std::size_t>((1U << 17U) / (system.wiring.size() + 1), 16, 4096)),
      earliest_(system.wiring.size()),
      shifts_(threads),
      workers_(threads, [this](std::size_t job, unsigned thread) {
        try {
          grant(granted_[job], shifts_[thread]);
        } catch (...) {
          shifts_[thread].thrown = std::current_exception();
        }
      }) {}

bool Rounds::round() {
  using Clock = Stopwatch::Clock;
  Tag floor = never_tag;
  for (const Station& station : system_.stations) floor = std::min(floor, station.due());
  if (!system_.reach(floor)) return false;

  const auto begin = Clock::now();
  plan(floor);
  slice_ = 50us + 10 * (Clock::now() - begin);
  workers_.run(granted_.size());
  const auto saved = gather();
  gain_ = saved - (Clock::now() - begin);
  return true;
}

void Rounds::plan(Tag floor) {
  std::ranges::transform(system_.stations, earliest_.begin(), &Station::earliest_output);
  limits_ = horizons_.compute(earliest_);
  granted_.clear();
  for (StationId id = 0; id < system_.wiring.size(); ++id) {
    const Station& station = system_.stations[id];
    if (station.can_advance(limits_[id], system_.end()) &&
        (station.due() == floor || system_.ledger.backlog(id) < quota_)) {
      granted_.push_back(id);
    }
  }
}

void Rounds::grant(StationId id, Shift& shift) {
  constexpr auto longest_grant = 20ms;
  Station& station = system_.stations[id];
  Outbox& outbox = shift.outbox;
  const std::size_t full = outbox.size() + quota_;
  const auto busy_before = station.busy();
  const auto begin = Stopwatch::Clock::now();
  system_.monitor.working(system_.names[id]);
  station.advance(limits_[id], system_.end(), outbox, [&] {
    ++shift.steps;
    // A grant that went on beside an idle thread would keep that thread's stations from their inputs.
    const auto spent = station.busy() - busy_before;
    return outbox.size() >= full || spent > longest_grant || (spent > slice_ && workers_.any_idle());
  });
  shift.busy += Stopwatch::Clock::now() - begin;
}

/// Returns the time that the round's work would have taken in lockstep, erring on the low side.
Stopwatch::Clock::duration Rounds::gather() {
  // What stations lose to cold caches and to holding their entries back.
  constexpr auto grant_cost = 1us;
  constexpr auto step_cost = 100ns;
  Stopwatch::Clock::duration work = -grant_cost * static_cast<std::int64_t>(granted_.size());
  for (Shift& shift : shifts_) {
    if (shift.thrown) std::rethrow_exception(shift.thrown);
    work += std::exchange(shift.busy, {}) -
            step_cost * (std::exchange(shift.steps, 0) + static_cast<std::int64_t>(shift.outbox.size()));
    for (Delivery& delivery : shift.outbox.deliveries) system_.deliver(std::move(delivery));
    shift.outbox.deliveries.clear();
    system_.ledger.hold(shift.outbox.entries);
  }
  for (const StationId id : granted_) system_.check(system_.stations[id]);
  return work;
}

}  // namespace simweft::bus
