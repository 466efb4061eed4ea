#include "system.hpp"

namespace simweft::bus {

System::System(const CouplingScheme& scheme, Monitor& monitor, std::uint64_t max_microsteps)
    : monitor(monitor), wiring(scheme), rules{max_microsteps}, ledger(wiring) {
  stations.reserve(wiring.size());
  for (StationId id = 0; id < wiring.size(); ++id) {
    stations.emplace_back(wiring, rules, id);
    names.push_back(monitor.intern(wiring.participant(id).name));
  }
}

bool System::reach(Tag tag) {
  if (!halted && ledger.first_held() < tag) {
    if (auto refused = ledger.commit_before(failure ? std::min(tag, failure->tag) : tag)) halt(*refused);
  }
  if (halted || tag >= end()) return false;
  if (gate && tag.microstep == 0 && !failure && !gate()) {
    after_until = tag;
    return false;
  }
  reached = tag;
  monitor.reached(tag.time);
  try {
    monitor.poll();
  } catch (const RunError& death) {
    // A simulator that has failed may well be dead, and the others still have to catch up with it.
    if (!failure) halt({tag, 0, death});
  }
  if (tag.microstep > rules.max_microsteps) halt({tag, 0, ledger.loop_error(tag)});
  return !halted;
}

void System::commit_step(std::vector<Entry>& entries) {
  if (entries.empty()) return;
  if (failure || ledger.first_held() <= entries.front().tag) return ledger.hold(entries);
  if (auto refused = ledger.commit(entries)) halt(*refused);
}

void System::halt(Failure cause) {
  failure = std::move(cause);
  halted = true;
}

}  // namespace simweft::bus
