// Saves a world, and takes it up again once its sizes and positions prove to fit together.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "simweft/core/encoding.hpp"
#include "simweft/core/saved.hpp"
#include "simweft/network/detail/world.hpp"
#include "tickets.hpp"

namespace simweft::network {
namespace {

Value saved_store(const std::unique_ptr<Store>& store) { return store ? store->save() : Value(); }

/// A hash of which components the plan starts with.
std::uint64_t cast_of(const Population& population) {
  std::uint64_t hash = population.size();
  for (const std::string& id : population.ids) hash = hash_bytes(id, hash);
  return hash;
}

/// Gives each founder the parameters that the plan has changed since it was `planned`, and each clone those
/// that have changed to one value for all founders. The others keep what inputs may have made of them.
void take_new_parameters(Pool& pool, const Value& planned) {
  const Value wanted = pool.population->models->save();
  if (wanted == planned) return;
  const auto changed = [&](std::size_t founder, const std::string& name) -> const Value* {
    const Value* now = wanted.items()[founder].find(name);
    const Value* before = planned.items()[founder].find(name);
    return now == nullptr || (before != nullptr && *before == *now) ? nullptr : now;
  };
  std::vector<Field> for_clones;
  for (const Field& field : wanted.items().front().fields()) {
    bool by_all = true;
    for (std::size_t founder = 0; by_all && founder < pool.founders; ++founder) {
      const Value* now = changed(founder, field.name);
      by_all = now != nullptr && *now == field.value;
    }
    if (by_all) for_clones.push_back(field);
  }
  const Value shared = Value::record(std::move(for_clones));
  for (const Resident& resident : pool.roll.residents) {
    if (resident.slot == no_slot) continue;
    const Value held = pool.models->get(resident.index);
    std::vector<Field> fields(held.fields().begin(), held.fields().end());
    for (Field& field : fields) {
      const Value* now =
          resident.number < pool.founders ? changed(resident.number, field.name) : shared.find(field.name);
      if (now != nullptr) field.value = *now;
    }
    pool.models->set(resident.index, Value::record(std::move(fields)));
  }
}

/// Whether the pool's roll, its stores and the slots of its residents agree. Those slots are taken.
bool roll_fits(const World& world, std::uint32_t pool_number, Tickets& slots) {
  const Pool& pool = world.pools[pool_number];
  const Roll& roll = pool.roll;
  Tickets indices(pool.states->size());
  std::uint64_t removed = 0;
  std::uint64_t least_number = 0;
  for (const auto [slot, index, number] : roll.residents) {
    if (number < least_number || number >= roll.next_number) return false;
    least_number = number + 1;
    if (slot == no_slot) {
      ++removed;
      continue;
    }
    if (!slots.take(slot) || !indices.take(index)) return false;
    const Identity& identity = world.identities[slot];
    if (world.places[slot].pool != pool_number || world.places[slot].index != index ||
        identity.number != number || identity.serial == 0 || identity.serial >= world.next_serial) {
      return false;
    }
    if (number < pool.founders && (index != number || slot != pool.first_slot + number)) return false;
  }
  return removed == roll.removed && roll.next_number >= pool.founders &&
         pool.models->size() == pool.states->size() && indices.take_the_rest(roll.free);
}

bool components_fit(const World& world) {
  if (world.places.size() != world.identities.size() || world.next_serial > INT64_MAX) return false;
  Tickets slots(world.places.size());
  for (std::uint32_t pool = 0; pool < world.pools.size(); ++pool) {
    if (world.pools[pool].roll.next_number >= world.next_serial || !roll_fits(world, pool, slots))
      return false;
  }
  const auto is_vacant = [&](Slot slot) {
    return world.identities[slot].serial == 0 && world.identities[slot].wake == never_tag &&
           world.places[slot].pool < world.pools.size();
  };
  const auto is_possible = [&](const Identity& one) {
    return one.wake > world.tag && std::isfinite(one.position.x) && std::isfinite(one.position.y);
  };
  return slots.take_the_rest(world.free_slots) && std::ranges::all_of(world.free_slots, is_vacant) &&
         std::ranges::all_of(world.identities, is_possible);
}

bool links_fit(const World& world, const Channel& channel) {
  const Graph& graph = channel.graph;
  if (graph.directed() != channel.kind->directed.value_or(false) || !graph.is_sound(world.places.size()))
    return false;
  for (const Slot slot : world.free_slots) {
    if (!graph.outgoing(slot).empty() || !graph.incoming(slot).empty()) return false;
  }
  return (!channel.ends || channel.ends->size() == 2 * graph.links().size()) &&
         std::ranges::all_of(channel.delays, [](Duration delay) { return delay >= Duration{}; });
}

bool mail_fits(const World& world, const Channel& channel) {
  Tickets payloads(channel.payloads ? channel.payloads->size() : 0);
  for (const auto& [arrival, envelopes] : channel.mail) {
    const auto has_payload = [&](const Envelope& envelope) { return payloads.take(envelope.payload); };
    if (arrival <= world.tag || !std::ranges::all_of(envelopes, has_payload)) return false;
  }
  return payloads.take_the_rest(channel.free_payloads);
}

void restore_pool(Pool& pool, const Value& saved) {
  if (const Value* cast = saved.find("cast"); cast != nullptr && *cast != Value(cast_of(*pool.population))) {
    throw Error(fmt::format("the saved state has other components `{}`", pool.population->name),
                "their number, ids and order must stay as they were");
  }
  pool.models->restore(saved.at("models"));
  pool.states->restore(saved.at("states"));
  pool.shown->copy_all(*pool.states);
  assign(pool.roll, saved.at("roll"));
}

/// The roll must have been checked.
void restore_parameters(Pool& pool, const Value& saved) {
  if (const Value* planned = saved.find("planned")) {
    check_saved(planned->items().size() == pool.founders, "the parameters");
    take_new_parameters(pool, *planned);
  }
  for (const Resident& resident : pool.roll.residents) {
    if (resident.slot != no_slot && pool.type->validate) pool.type->validate(pool.models->at(resident.index));
  }
}

void restore_channel(const World& world, Channel& channel, const Value& saved) {
  assign(channel.graph, saved.at("graph"));
  assign(channel.delays, saved.at("delays"));
  assign(channel.mail, saved.at("mail"));
  assign(channel.free_payloads, saved.at("free"));
  if (channel.payloads) channel.payloads->restore(saved.at("payloads"));
  if (channel.ends) {
    channel.ends->restore(saved.at("ends"));
    channel.shown_ends->copy_all(*channel.ends);
  }
  check_saved(links_fit(world, channel), fmt::format("the links `{}`", channel.kind->name));
  check_saved(mail_fits(world, channel), fmt::format("the messages on the links `{}`", channel.kind->name));
}

}  // namespace

Value Store::save() const {
  std::vector<Value> values(size());
  for (std::size_t index = 0; index < values.size(); ++index) values[index] = get(index);
  return Value::list(std::move(values));
}

void Store::restore(const Value& saved) {
  resize(0);
  resize(saved.items().size());
  for (std::size_t index = 0; index < size(); ++index) set(index, saved.items()[index]);
}

Value World::save() const {
  std::vector<Value> saved_pools;
  saved_pools.reserve(pools.size());
  for (const Pool& pool : pools) {
    saved_pools.push_back(Value::record({{"models", pool.models->save()},
                                         {"states", pool.states->save()},
                                         {"roll", to_value(pool.roll)},
                                         {"cast", cast_of(*pool.population)},
                                         {"planned", pool.population->models->save()}}));
  }
  std::vector<Value> saved_channels;
  saved_channels.reserve(channels.size());
  for (const Channel& channel : channels) {
    saved_channels.push_back(Value::record({{"graph", to_value(channel.graph)},
                                            {"ends", saved_store(channel.ends)},
                                            {"delays", to_value(channel.delays)},
                                            {"mail", to_value(channel.mail)},
                                            {"payloads", saved_store(channel.payloads)},
                                            {"free", to_value(channel.free_payloads)}}));
  }
  return Value::record({{"tag", to_value(tag)},
                        {"places", to_value(places)},
                        {"identities", to_value(identities)},
                        {"free", to_value(free_slots)},
                        {"serial", next_serial},
                        {"dropped", dropped},
                        {"pools", Value::list(std::move(saved_pools))},
                        {"channels", Value::list(std::move(saved_channels))}});
}

void World::restore(const Value& saved) {
  const std::span<const Value> saved_pools = saved.at("pools").items();
  const std::span<const Value> saved_channels = saved.at("channels").items();
  if (saved_pools.size() != pools.size() || saved_channels.size() != channels.size())
    throw Error("the saved state is that of another network");
  search.forget();
  shortcut = {};
  assign(tag, saved.at("tag"));
  assign(places, saved.at("places"));
  assign(identities, saved.at("identities"));
  assign(free_slots, saved.at("free"));
  assign(next_serial, saved.at("serial"));
  assign(dropped, saved.at("dropped"));
  check_saved(tag >= Tag{} && dropped >= 0 && dropped < INT64_MAX / 2, "the network's counts");
  for (std::size_t i = 0; i < pools.size(); ++i) restore_pool(pools[i], saved_pools[i]);
  check_saved(components_fit(*this), "the list of components");
  for (std::size_t i = 0; i < pools.size(); ++i) restore_parameters(pools[i], saved_pools[i]);
  for (std::size_t i = 0; i < channels.size(); ++i) restore_channel(*this, channels[i], saved_channels[i]);
  timers = {};
  restless.clear();
  for (Slot slot = 0; slot < identities.size(); ++slot) set_timer(slot, identities[slot].wake);
}

}  // namespace simweft::network
