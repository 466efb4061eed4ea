// The engine's changes of structure: cloning, moving, rewiring and removal.

#include <fmt/format.h>

#include <algorithm>

#include "engine.hpp"

namespace simweft::network {

void Engine::restructure() {
  Requests& requests = world_.requests;
  std::vector<Slot> newborn;
  // Removals come after all clones, so each request finds its components alive, and no slot changes hands.
  while (!requests.clones.empty()) make_clones(newborn);
  for (const auto& [slot, point] : std::exchange(requests.moves, {})) {
    world_.identities[slot].position = point;
    linker_.relocated(slot);
    history_.tell(LifeEvent::moved, slot);
  }
  for (const auto& [channel, pair, add, end] : std::exchange(requests.rewires, {})) {
    if (add) {
      linker_.link(*channel, pair, end);
    } else if (const std::optional<Edge> edge = channel->graph.find(pair)) {
      linker_.unlink(*channel, edge->link());
    }
  }
  // The youngest go first, since their links lie last in their neighbours' lists.
  std::ranges::sort(requests.removals, std::greater{});
  for (const ComponentRef ref : std::exchange(requests.removals, {})) {
    if (!world_.is_alive(ref)) continue;
    linker_.unlink_all(ref.slot);
    linker_.relocated(ref.slot);
    history_.tell(LifeEvent::removed, ref.slot);
    world_.dismiss(ref.slot);
  }
  std::erase_if(newborn, [&](Slot slot) { return world_.identities[slot].serial == 0; });
  if (!newborn.empty()) linker_.connect_newborn(newborn);
}

void Engine::make_clones(std::vector<Slot>& newborn) {
  std::vector<Requests::Clone> requests = std::exchange(world_.requests.clones, {});
  check_growth(requests);
  if (!std::ranges::is_sorted(requests, {}, &Requests::Clone::parent)) {
    std::ranges::stable_sort(requests, {}, &Requests::Clone::parent);
  }
  const std::size_t first = newborn.size();
  for (const Requests::Clone& request : requests) newborn.push_back(make_clone(request));
  const std::span<const Slot> made = std::span(newborn).subspan(first);
  round_of(&ComponentType::born, made);
  for (const Slot slot : made) history_.introduce(slot);
}

Slot Engine::make_clone(const Requests::Clone& request) {
  world_.current = request.parent.slot;
  const Place from = world_.places[request.parent.slot];
  const Slot slot = world_.admit(from.pool);
  const std::uint32_t index = world_.places[slot].index;
  Pool& pool = world_.pools[from.pool];
  pool.models->copy(index, *pool.models, from.index);
  pool.states->copy(index, *pool.states, from.index);
  if (request.edit) request.edit(pool.states->at(index));
  pool.shown->copy(index, *pool.states, index);

  Identity& parent = world_.identities[request.parent.slot];
  Identity& clone = world_.identities[slot];
  clone.parent = request.parent;
  clone.random = parent.random.derive(parent.clones++);
  clone.position = parent.position;
  world_.set_timer(slot, parent.wake);
  linker_.relocated(slot);
  history_.tell(LifeEvent::born, slot);
  linker_.link(*request.channel, {request.parent.slot, slot});
  return slot;
}

void Engine::check_growth(std::span<const Requests::Clone> requests) {
  const std::size_t limit = world_.plan.max_components;
  // Those that leave in this step make room, up to as many as there are clones.
  const std::size_t leaving = std::min({world_.requests.removals.size(), requests.size(), limit});
  if (world_.places.size() - world_.free_slots.size() + requests.size() <= limit + leaving) return;
  // The type that has grown the most is to blame, whichever asked last.
  std::vector<std::int64_t> growth;
  growth.reserve(world_.pools.size());
  for (const Pool& pool : world_.pools) {
    growth.push_back(static_cast<std::int64_t>(pool.roll.size()) -
                     static_cast<std::int64_t>(pool.population->size()));
  }
  for (const Requests::Clone& request : requests) ++growth[world_.places[request.parent.slot].pool];
  const Pool& pool =
      world_.pools[static_cast<std::size_t>(std::ranges::max_element(growth) - growth.begin())];
  throw Error(fmt::format("the clones of `{}` pass the limit of {} components", pool.population->name, limit),
              "if this growth is meant, raise `max_components`");
}

}  // namespace simweft::network
