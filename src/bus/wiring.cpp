#include "simweft/bus/wiring.hpp"

#include <algorithm>
#include <numeric>

#include "simweft/core/encoding.hpp"

namespace simweft::bus {

Wiring::Wiring(const CouplingScheme& scheme) : scheme_(scheme), positions_(scheme.participants().size()) {
  const std::vector<Participant>& participants = scheme.participants();
  std::iota(positions_.begin(), positions_.end(), 0);
  std::ranges::sort(positions_, {},
                    [&](std::uint32_t at) { return std::string_view(participants[at].name); });

  std::vector<StationId> stations(size());
  first_ports_.push_back(0);
  for (StationId station = 0; station < size(); ++station) {
    stations[position(station)] = station;
    const std::size_t outputs = participant(station).simulator->ports().outputs.size();
    first_ports_.push_back(first_ports_.back() + static_cast<std::uint32_t>(outputs));
  }

  const auto source = [&](const Route& route) { return port_number(route.sender, route.link->from.port); };
  first_routes_.resize(first_ports_.back() + 1);
  for (const Link& link : scheme.links()) {
    routes_.push_back({.sender = stations[link.from.simulator],
                       .receiver = stations[link.to.simulator],
                       .input = link.to.port,
                       .transforms = static_cast<bool>(link.transform),
                       .delay = link.delay,
                       .step = participants[link.to.simulator].step,
                       .link = &link});
    ++first_routes_[source(routes_.back()) + 1];
  }
  std::ranges::stable_sort(routes_, {}, source);
  std::partial_sum(first_routes_.begin(), first_routes_.end(), first_routes_.begin());
}

std::uint64_t Wiring::fingerprint() const {
  std::string bytes;
  for (StationId station = 0; station < size(); ++station) encode(bytes, participant(station).name);
  for (const Route& route : routes_) {
    encode(bytes, scheme_.output_path(route.link->from));
    encode(bytes, scheme_.input_path(route.link->to));
  }
  return hash_bytes(bytes);
}

}  // namespace simweft::bus
