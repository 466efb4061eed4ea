#pragma once

/// Checks that many components make. Those of parameters throw a ParameterError, and are for `validate`.

#include <cmath>

#include "simweft/network/component.hpp"

namespace simweft::network {

inline void check_share(const char* name, double value) {
  if (!(value >= 0 && value <= 1)) throw ParameterError(name, "must be between 0 and 1");
}

inline void check_not_negative(const char* name, double value) {
  if (!(value >= 0 && std::isfinite(value))) throw ParameterError(name, "must be finite and not negative");
}

inline void check_positive(const char* name, double value) {
  if (!(value > 0 && std::isfinite(value))) throw ParameterError(name, "must be finite and above zero");
}

/// For the `init` of a component that would do nothing without a common step.
inline void require_step(const AnySelf& self) {
  if (self.step() == Duration{}) throw Error("it works in steps", "give the network a `step`");
}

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
