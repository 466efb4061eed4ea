#include "partners.hpp"

#include <algorithm>
#include <deque>

#include "touching.hpp"

namespace simweft::network {
namespace {

/// Any resident of the pools, which may be a removed one.
Slot draw_resident(const World& world, std::span<const std::uint32_t> pools, Random& random) {
  std::size_t count = 0;
  for (const std::uint32_t pool : pools) count += world.pools[pool].roll.residents.size();
  std::size_t drawn = random.below(count);
  for (const std::uint32_t pool : pools) {
    const std::vector<Resident>& residents = world.pools[pool].roll.residents;
    if (drawn < residents.size()) return residents[drawn].slot;
    drawn -= residents.size();
  }
  return no_slot;
}

/// The component at any end of any link, so that each comes up in proportion to its links.
Slot draw_link_end(const Graph& graph, Random& random) {
  if (graph.links().empty()) return no_slot;
  const std::uint64_t end = random.below(2 * graph.links().size());
  const Pair pair = graph.links()[end / 2];
  return end % 2 == 0 ? pair.from : pair.to;
}

}  // namespace

std::vector<Slot> members_of(const World& world, std::span<const std::uint32_t> pools) {
  std::vector<Slot> slots;
  for (const std::uint32_t pool : pools) {
    for (const Resident& resident : world.pools[pool].roll.residents) {
      if (resident.slot != no_slot) slots.push_back(resident.slot);
    }
  }
  return slots;
}

bool belongs_to(const World& world, Slot slot, std::span<const std::uint32_t> pools) {
  return std::ranges::count(pools, world.places[slot].pool) > 0;
}

void pair_grid_neighbours(const Plan& plan, const Connection& spec, const std::function<void(Pair)>& found) {
  constexpr std::array<std::array<int, 2>, 8> moves{
      {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
  for (const std::uint32_t number : spec.from) {
    const Population& grid = plan.populations[number];
    if (grid.columns == 0) throw Error("`" + grid.name + "` is not a grid");
    const std::int64_t first = plan.first_slot(number);
    const std::int64_t width = grid.columns;
    const std::int64_t height = static_cast<std::int64_t>(grid.size()) / width;
    for (std::int64_t cell = 0; cell < width * height; ++cell) {
      for (const auto& [east, north] : std::span(moves).first(spec.count == 8 ? 8 : 4)) {
        const std::int64_t x = cell % width + east;
        const std::int64_t y = cell / width + north;
        if (!spec.wrap && (x < 0 || x == width || y < 0 || y == height)) continue;
        found({static_cast<Slot>(first + cell),
               static_cast<Slot>(first + (y + height) % height * width + (x + width) % width)});
      }
    }
  }
}

void pair_touching(const World& world, const Connection& spec, const std::function<void(Pair)>& found) {
  std::deque<Shape> points;
  const auto shapes_of = [&](const std::vector<Slot>& slots) {
    std::vector<const Shape*> list;
    for (const Slot slot : slots) {
      const std::vector<Shape>& shapes = world.pool_of(slot).population->shapes;
      if (shapes.empty()) points.push_back({{{world.identities[slot].position}}});
      list.push_back(shapes.empty() ? &points.back() : &shapes[world.places[slot].index]);
    }
    return list;
  };
  const std::vector<Slot> from = members_of(world, spec.from);
  const std::vector<Slot> to = members_of(world, spec.to);
  find_touching(shapes_of(from), shapes_of(to), spec.distance, world.plan.coordinates,
                [&](std::size_t i, std::size_t j) { found({from[i], to[j]}); });
}

Slot draw_partner(const World& world, const Connection& spec, const Graph& graph, Slot slot, Random& random) {
  const bool preferential = spec.method == Connection::Method::preferential;
  const auto fits = [&](Slot other) {
    return other != no_slot && other != slot && belongs_to(world, other, spec.to) &&
           !graph.find({slot, other});
  };
  constexpr int tries = 64;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Slot other = preferential ? draw_link_end(graph, random) : draw_resident(world, spec.to, random);
    if (fits(other)) return other;
  }
  // Few fit, so they are listed.
  std::vector<Slot> fitting = members_of(world, spec.to);
  std::erase_if(fitting, [&](Slot other) { return !fits(other); });
  if (fitting.empty()) return no_slot;
  std::vector<Slot> weighted;
  for (const Slot other : preferential ? std::span(fitting) : std::span<Slot>()) {
    weighted.insert(weighted.end(),
                    graph.outgoing(other).size() + (graph.directed() ? graph.incoming(other).size() : 0),
                    other);
  }
  const std::vector<Slot>& urn = weighted.empty() ? fitting : weighted;
  return urn[random.below(urn.size())];
}

}  // namespace simweft::network
