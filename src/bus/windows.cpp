#include "windows.hpp"

#include "simweft/bus/letter.hpp"

namespace simweft::bus {

Windows::Windows(System& system, Carrier& carrier, const std::vector<unsigned>& homes, unsigned self)
    : system_(system), carrier_(carrier), flying_(homes.size()) {
  for (StationId id = 0; id < homes.size(); ++id) {
    if (homes[id] != self) remote_.push_back(id);
  }
  for (const Route& route : system.wiring.routes()) {
    if (homes[route.sender] == homes[route.receiver]) continue;
    if (route.delay == Duration{})
      throw Error("the link from " + system.wiring.scheme().output_path(route.link->from) + " needs a delay");
    crossing_.push_back(route);
  }
}

void Windows::dispatch(std::span<const Entry> entries) {
  carrier_.send(entries, system_.end());
  own_first_ = never;
  for (const StationId id : remote_) {
    auto& flying = flying_[id];
    while (!flying.empty() && flying.top() < end_) flying.pop();
    for (Inbox& inbox = system_.stations[id].inbox(); inbox.first() < system_.after_until;) {
      inbox.pop([&](const Delivery& delivery) { flying.push(delivery.arrival.time); });
    }
    if (!flying.empty()) own_first_ = std::min(own_first_, flying.top());
  }
  first_ = own_first_;
}

void Windows::write(unsigned rank, std::string& out) {
  letter::put(out, own_first_);
  carrier_.write_manifest(rank, out);
}

void Windows::read(unsigned rank, std::string_view& in) {
  first_ = std::min(first_, letter::take<Time>(in));
  carrier_.read_manifest(rank, in);
}

void Windows::open(const Horizons& horizons) {
  const Time opening = carrier_.opening(end_);
  end_ = std::min(system_.after_until.time, opening + 1ns);
  for (const Route& route : crossing_) {
    end_ = std::min(end_, arrival_tag(horizons.earliest_output(route.sender), route.delay, route.step).time);
  }
  open_from_ = std::min(opening, end_);
  // A window without inputs needs no grant.
  if (first_ < end_ || opening < end_) carrier_.request(end_);
}

void Windows::await(Tag floor) {
  carrier_.collect(floor, open_from_, system_.after_until, deliveries_);
  for (Delivery& delivery : deliveries_) system_.deliver(std::move(delivery));
  deliveries_.clear();
}

}  // namespace simweft::bus
