#include "simweft/network/detail/world.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simweft::network {
namespace {

Channel make_channel(const LinkKind& kind, const Plan& plan) {
  Channel channel{&kind, Graph(kind.directed.value_or(false))};
  if (kind.end) {
    channel.ends = kind.end.make_store();
    channel.shown_ends = kind.end.make_store();
  }
  if (kind.message) {
    channel.payloads = kind.message.make_store();
    channel.arrived_payloads = kind.message.make_store();
  }
  for (const Population& population : plan.populations) {
    const KindUse* use = population.type->kind(kind.name);
    channel.heard.push_back(use != nullptr && use->message && population.type->receive);
  }
  return channel;
}

}  // namespace

const Resident* Pool::resident(std::uint64_t number) const {
  const auto found = std::ranges::lower_bound(roll.residents, number, {}, &Resident::number);
  return found != roll.residents.end() && found->number == number && found->slot != no_slot ? &*found
                                                                                            : nullptr;
}

World::World(const Plan& network_plan, const Random& random) : plan(network_plan) {
  channels.reserve(plan.kinds.size());
  for (const LinkKind& kind : plan.kinds) {
    channels.push_back(make_channel(kind, plan));
    channels.back().graph.grow(plan.size());
  }
  places.reserve(plan.size());
  identities.reserve(plan.size());
  for (const Population& population : plan.populations) {
    const ComponentType& type = *population.type;
    Pool& pool =
        pools.emplace_back(Pool{type.model.identity, population.states->clone(), population.states->clone(),
                                population.models->clone(), &population, &type});
    for (const KindUse& use : type.kinds) pool.channels.push_back(&channels[plan.kind(use.name)]);
    pool.first_slot = static_cast<Slot>(places.size());
    pool.founders = static_cast<std::uint32_t>(population.size());
    pool.tapped.resize(type.outputs.size());
    pool.roll.residents.reserve(population.size());
    const Random numbered = random.derive(population.name + '#');
    for (std::size_t index = 0, size = population.size(); index < size; ++index) {
      Identity& identity = identities[admit(static_cast<std::uint32_t>(pools.size() - 1))];
      identity.random =
          index < population.ids.size() ? random.derive(population.ids[index]) : numbered.derive(index);
      if (!population.positions.empty()) identity.position = population.positions[index];
      if (!population.area) continue;
      // Clones take the streams from 0 up.
      Random scatter = identity.random.derive(UINT64_MAX - 1);
      identity.position = {scatter.uniform() * population.area->x, scatter.uniform() * population.area->y};
    }
  }
}

Slot World::admit(std::uint32_t pool_number) {
  auto slot = static_cast<Slot>(places.size());
  if (free_slots.empty()) {
    places.emplace_back();
    identities.emplace_back();
    for (Channel& channel : channels) channel.graph.grow(places.size());
  } else {
    slot = free_slots.back();
    free_slots.pop_back();
  }
  Roll& roll = pools[pool_number].roll;
  auto index = static_cast<std::uint32_t>(roll.size());
  if (!roll.free.empty()) {
    index = roll.free.back();
    roll.free.pop_back();
  }
  places[slot] = {pool_number, index};
  identities[slot] = {next_serial++, roll.next_number++};
  roll.residents.push_back(resident(slot));
  ++roll.changes;
  search.forget();
  shortcut = {};
  return slot;
}

void World::dismiss(Slot slot) {
  Pool& pool = pool_of(slot);
  Roll& roll = pool.roll;
  const std::uint32_t index = places[slot].index;
  std::ranges::lower_bound(roll.residents, identities[slot].number, {}, &Resident::number)->slot = no_slot;
  if (++roll.removed > roll.residents.size() / 2) {
    std::erase_if(roll.residents, [](const Resident& one) { return one.slot == no_slot; });
    roll.removed = 0;
  }
  ++roll.changes;
  roll.free.push_back(index);
  for (Store* store : {pool.models.get(), pool.states.get(), pool.shown.get()}) store->reset(index);
  identities[slot] = {};
  free_slots.push_back(slot);
  search.forget();
  shortcut = {};
}

Slot World::find(const std::string& id) const {
  const auto located = plan.locate(id);
  const Resident* found = located ? pools[located->first].resident(located->second) : nullptr;
  return found == nullptr ? no_slot : found->slot;
}

std::uint32_t World::post(Channel& channel, Edge edge) {
  if (channel.graph.directed() && edge.end % 2 == 1) {
    throw Error(fmt::format("cannot send to {} against the direction of a link `{}`",
                            in_quotes(id(edge.other)), channel.kind->name),
                "use a second kind of link for the way back");
  }
  if (!channel.heard[places[edge.other].pool]) {
    throw Error(
        fmt::format("{} takes no messages on the links `{}`", in_quotes(id(edge.other)), channel.kind->name),
        "its type needs that kind of link, with a message type, and a `receive` hook");
  }
  auto place = static_cast<std::uint32_t>(channel.payloads->size());
  if (!channel.free_payloads.empty()) {
    place = channel.free_payloads.back();
    channel.free_payloads.pop_back();
  } else if (place < plan.max_links) {
    channel.payloads->resize(std::size_t{place} + 1);
  } else {
    throw Error(fmt::format("more than {} messages are on their way on the links `{}`", plan.max_links,
                            channel.kind->name),
                "if that is meant, raise `max_links`");
  }
  channel.mail[tag.after(channel.delay(edge.link()))].push_back({tag, ref(current), ref(edge.other), place});
  return place;
}

void World::wake_after(Duration advance) {
  if (advance < Duration{}) throw Error("asked to wake after a negative time: " + to_string(advance));
  if (!advance.is_never() && !pool_of(current).type->wake)
    throw Error("set its timer, but has no `wake` hook");
  set_timer(current, tag.after(advance));
}

void World::set_timer(Slot slot, Tag due) {
  identities[slot].wake = due;
  if (due.microstep > 0) {
    restless.push_back(slot);
  } else if (due != never_tag) {
    timers.push(due.time, slot);
  }
}

void World::rewire(Channel& channel, Pair pair, bool add, Value end) {
  if (pair.from == pair.to) throw Error("a component cannot be linked to itself");
  requests.rewires.push_back({&channel, pair, add, std::move(end)});
}

void World::collect_outputs() {
  const ComponentType& type = *pool_of(current).type;
  for (const detail::Letter& letter : letters->outgoing) {
    on_output(current, letter.port, type.outputs[letter.port].to_value(letter.payload));
  }
  letters->outgoing.truncate(0);
  letters->clear();
}

BreadthFirst& World::search_from(Slot root, const Channel* channel) {
  std::vector<const Graph*> graphs;
  for (const Channel& each : channels) {
    if (channel == nullptr || channel == &each) graphs.push_back(&each.graph);
  }
  search.start(root, graphs, places.size());
  return search;
}

}  // namespace simweft::network
