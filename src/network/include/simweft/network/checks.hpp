#pragma once

/// What the hooks of many components check and work out.

#include "simweft/core/checks.hpp"
#include "simweft/network/component.hpp"

namespace simweft::network {

/// For an explicit scheme, in which one step hands this share of a component's content to its neighbours.
inline void require_stable(double share) {
  if (!(share <= 1)) throw Error("one step would move more than it holds", "shorten the network's `step`");
}

/// The neighbour along a kind of link of which the component needs exactly one.
template <class Kind>
auto only_neighbour(const Kind& links, const char* kind) {
  if (links.size() != 1) {
    throw Error(
        std::string("it needs one link of the kind `") + kind + "`, but has " + std::to_string(links.size()),
        "see the network's `connect`");
  }
  return links[0];
}

/// The sum of the amounts that have arrived along one kind of link.
template <class Kind>
double total_received(const Kind& links) {
  double total = 0;
  for (const auto& arrival : links.received()) total += arrival.value;
  return total;
}

}  // namespace simweft::network
