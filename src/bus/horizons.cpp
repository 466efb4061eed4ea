#include "simweft/bus/horizons.hpp"

#include <algorithm>

#include "agenda.hpp"

namespace simweft::bus {

Horizons::Horizons(const Wiring& wiring)
    : edges_(wiring.size()), agenda_(std::make_unique<Agenda>(wiring.size())) {
  for (const Route& route : wiring.routes()) {
    edges_[route.sender].push_back({route.receiver, route.delay, route.step});
  }
  for (std::vector<Edge>& edges : edges_) {
    std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.receiver, edge.delay); });
    edges.erase(std::ranges::unique(edges, {}, &Edge::receiver).begin(), edges.end());
  }
}

Horizons::~Horizons() = default;

// Dijkstra's shortest paths, from all stations at once. An input leaves its receiver a microstep later at the
// earliest, so tags rise along every path, also where links have no delay.
std::span<const Tag> Horizons::compute(std::span<const Tag> earliest) {
  earliest_.assign(earliest.begin(), earliest.end());
  horizons_.assign(edges_.size(), never_tag);
  for (StationId id = 0; id < edges_.size(); ++id) {
    if (!edges_[id].empty()) agenda_->offer(id, earliest_[id]);
  }
  while (!agenda_->empty()) {
    const StationId sender = agenda_->pop();
    for (const auto& [receiver, delay, step] : edges_[sender]) {
      const Tag arrival = arrival_tag(earliest_[sender], delay, step);
      if (arrival >= horizons_[receiver]) continue;
      horizons_[receiver] = arrival;
      if (const Tag relayed = arrival.after({}); relayed < earliest_[receiver]) {
        earliest_[receiver] = relayed;
        agenda_->offer(receiver, relayed);
      }
    }
  }
  return horizons_;
}

}  // namespace simweft::bus
