#include "lockstep.hpp"

namespace simweft {

Lockstep::Lockstep(System& system)
    : system_(system), agenda_(system.wiring.size()), is_active_(system.wiring.size()) {}

void Lockstep::reschedule() {
  agenda_ = Agenda(system_.wiring.size());
  for (StationId id = 0; id < system_.wiring.size(); ++id) agenda_.offer(id, system_.stations[id].due());
}

void Lockstep::step() {
  const Tag tag = next();
  active_.clear();
  while (agenda_.first() == tag) join(agenda_.pop());
  const std::size_t due = active_.size();
  for (std::size_t i = 0; i < due; ++i) {
    system_.monitor.working(system_.names[active_[i]]);
    system_.stations[active_[i]].output(tag, outbox_);
    deliver(tag);
  }
  if (active_.size() > due && !std::ranges::is_sorted(active_)) std::ranges::sort(active_);

  for (const StationId id : active_) {
    Station& station = system_.stations[id];
    system_.monitor.working(system_.names[id]);
    station.transition(tag, outbox_);
    system_.check(station);
    is_active_[id] = 0;
    agenda_.offer(id, station.due());
  }
}

void Lockstep::join(StationId id) {
  active_.push_back(id);
  is_active_[id] = 1;
}

void Lockstep::deliver(Tag tag) {
  for (Delivery& delivery : outbox_.deliveries) {
    const StationId id = system_.wiring.routes()[delivery.route].receiver;
    Station& receiver = system_.stations[id];
    const bool now = delivery.arrival == tag;
    receiver.inbox().push(std::move(delivery));
    if (is_active_[id] != 0) continue;
    if (now) {
      agenda_.remove(id);
      join(id);
    } else {
      agenda_.offer(id, receiver.due());
    }
  }
  outbox_.deliveries.clear();
}

}  // namespace simweft
