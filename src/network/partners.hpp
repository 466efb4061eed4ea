#pragma once

// The ways to choose whom to link that need no spatial index.

#include <functional>
#include <span>
#include <vector>

#include "simweft/network/detail/world.hpp"

namespace simweft::network {

/// The living components of some pools: pool by pool, and the oldest first.
std::vector<Slot> members_of(const World& world, std::span<const std::uint32_t> pools);
bool belongs_to(const World& world, Slot slot, std::span<const std::uint32_t> pools);

/// These work on the components with which the network starts.
void pair_grid_neighbours(const Plan& plan, const Connection& spec, const std::function<void(Pair)>& found);
void pair_touching(const World& world, const Connection& spec, const std::function<void(Pair)>& found);

/// One of `spec.to` that `slot` has no link to yet, or no_slot if there is none. Each is as likely as any
/// other, or for a preferential connection, in proportion to its links in `graph` unless none has any.
Slot draw_partner(const World& world, const Connection& spec, const Graph& graph, Slot slot, Random& random);

}  // namespace simweft::network
