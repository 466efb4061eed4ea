#include "lockstep.hpp"

namespace simweft::bus {

Lockstep::Lockstep(System& system)
    : system_(system), agenda_(system.wiring.size()), is_active_(system.wiring.size()) {}

void Lockstep::reschedule() {
  for (const StationId id : active_) is_active_[id] = 0;
  active_.clear();
  agenda_.clear();
  for (StationId id = 0; id < system_.wiring.size(); ++id) {
    if (is_active_[id] == 0) agenda_.offer(id, system_.stations[id].due());
  }
}

void Lockstep::step() {
  const Tag tag = next();
  give_outputs();
  make_transitions(tag);
}

void Lockstep::give_outputs() {
  const Tag tag = next();
  while (agenda_.first() == tag) join(agenda_.pop());
  const std::size_t due = active_.size();
  for (std::size_t i = 0; i < due; ++i) {
    Station& station = system_.stations[active_[i]];
    system_.monitor.working(system_.names[active_[i]]);
    station.output(tag, outbox_);
    system_.check(station);
    deliver(tag);
  }
  if (active_.size() > due && !std::ranges::is_sorted(active_)) std::ranges::sort(active_);
}

void Lockstep::make_transitions(Tag tag) {
  for (const StationId id : active_) {
    Station& station = system_.stations[id];
    system_.monitor.working(system_.names[id]);
    station.transition(tag, outbox_);
    system_.check(station);
    is_active_[id] = 0;
    agenda_.offer(id, station.due());
  }
  active_.clear();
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

}  // namespace simweft::bus
