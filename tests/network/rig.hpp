#pragma once

#include <gtest/gtest.h>

#include <set>

#include "simweft/network/component.hpp"
#include "simweft/network/network.hpp"
#include "support/errors.hpp"

namespace simweft::network {

/// A plan of `count` components of one type, which are called `name`.
template <class C>
Plan plan_of(std::size_t count, Duration step = {}, const std::string& name = "c") {
  Plan plan;
  plan.step = step;
  Population population(name, component_type<C>());
  population.add(count);
  plan.add(std::move(population));
  return plan;
}

/// Adds a connection within the first population.
inline Connection& connect(Plan& plan, std::string_view kind, Connection::Method method,
                           std::uint32_t count = 0) {
  return plan.connections.emplace_back(
      Connection{.kind = plan.kind(kind), .method = method, .from = {0}, .to = {0}, .count = count});
}

/// An undirected link is there both ways round.
inline std::set<Pair> pairs_of(const Graph& graph) {
  std::set<Pair> pairs;
  for (const Pair pair : graph.links()) {
    if (pair.from == no_slot) continue;
    EXPECT_TRUE(pairs.insert(pair).second);
    if (!graph.directed()) pairs.insert({pair.to, pair.from});
  }
  return pairs;
}

}  // namespace simweft::network
