#include "history.hpp"

#include <algorithm>

#include "simweft/core/saved.hpp"

namespace simweft::network {
namespace {

void keep_each_once(std::vector<std::uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

/// Keeps the list in proportion to `most`, the count of the different items that there can be.
void note_touched(std::vector<std::uint32_t>& list, std::uint32_t item, std::size_t most) {
  list.push_back(item);
  if (list.size() > 2 * most) keep_each_once(list);
}

void remember(Store& told, const Store& now, std::size_t index) {
  if (told.size() < now.size()) told.resize(now.size());
  told.copy(index, now, index);
}

}  // namespace

History::History(const World& world, std::vector<PortMessage>& outbox) : world_(world), outbox_(outbox) {
  if (!is_on()) return;
  for (const Pool& pool : world.pools)
    told_.push_back({pool.type->state.make_store(), pool.type->model.make_store()});
  for (const Channel& channel : world.channels)
    told_.push_back({channel.ends ? channel.kind->end.make_store() : nullptr});
}

History::Told& History::told(const Channel& channel) {
  return told_[world_.pools.size() + static_cast<std::size_t>(&channel - world_.channels.data())];
}

void History::tell(LifeEvent event, Slot slot) {
  if (!is_on()) return;
  if (event == LifeEvent::removed) tell_attributes(slot, false);
  const Identity& identity = world_.identities[slot];
  const Population& population = *world_.pool_of(slot).population;
  LineageRecord record{event, world_.id(slot), population.name};
  if (event == LifeEvent::born && world_.is_alive(identity.parent))
    record.parent = world_.id(identity.parent.slot);
  if (population.is_placed() || event == LifeEvent::moved || identity.position.x != 0 ||
      identity.position.y != 0) {
    record.x = identity.position.x;
    record.y = identity.position.y;
  }
  record.geographic = world_.plan.coordinates == Coordinates::geographic;
  outbox_.push_back({world_.plan.port(OwnOutput::lineage), to_value(record)});
}

void History::tell(LinkEvent event, const Channel& channel, std::uint32_t link) {
  if (!is_on()) return;
  const Pair pair = channel.graph.links()[link];
  LinkRecord record{event, channel.kind->name, channel.graph.directed(), world_.id(pair.from),
                    world_.id(pair.to)};
  if (channel.ends) {
    const std::size_t end = std::size_t{2} * link;
    record.from_end = channel.ends->get(end);
    record.to_end = channel.ends->get(end + 1);
    remember(*told(channel).values, *channel.ends, end);
    remember(*told(channel).values, *channel.ends, end + 1);
  }
  outbox_.push_back({world_.plan.port(OwnOutput::links), to_value(record)});
}

void History::introduce(Slot slot) {
  if (is_on()) tell_attributes(slot, true);
}

void History::tell_attributes(Slot slot, bool all) {
  const auto [pool_number, index] = world_.places[slot];
  const Pool& pool = world_.pools[pool_number];
  const Told& before = told_[pool_number];
  const bool same_state = !all && pool.states->surely_equal(index, *before.values);
  const bool same_model = !all && pool.models->surely_equal(index, *before.models);
  if (same_state && same_model) return;
  std::vector<Field> changed;
  for (const Attribute& attribute : pool.type->attributes) {
    // A field of the state hides a parameter of the same name.
    if ((attribute.in_state ? same_state : same_model) || pool.type->attribute(attribute.name) != &attribute)
      continue;
    Value now = attribute.get(pool.holder(index, attribute));
    if (all || now != attribute.get((attribute.in_state ? before.values : before.models)->at(index))) {
      changed.push_back({attribute.name, std::move(now)});
    }
  }
  if (!same_state) remember(*before.values, *pool.states, index);
  if (!same_model) remember(*before.models, *pool.models, index);
  if (changed.empty()) return;
  outbox_.push_back({world_.plan.port(OwnOutput::attributes),
                     to_value(AttributeRecord{world_.id(slot), Value::record(std::move(changed))})});
}

void History::tell_ends(const Channel& channel, std::uint32_t link) {
  const Store& before = *told(channel).values;
  const auto differs = [&](std::size_t end) {
    return !channel.ends->surely_equal(end, before) && channel.ends->get(end) != before.get(end);
  };
  const std::size_t end = std::size_t{2} * link;
  if (differs(end) || differs(end + 1)) tell(LinkEvent::changed, channel, link);
}

void History::touch(Slot slot) {
  if (is_on()) note_touched(told_[world_.places[slot].pool].touched, slot, world_.places.size());
}

void History::touch(const Pool& pool) {
  if (is_on()) told_[static_cast<std::size_t>(&pool - world_.pools.data())].all_touched = true;
}

void History::touch(const Channel& channel, std::uint32_t link) {
  if (is_on()) note_touched(told(channel).touched, link, channel.graph.links().size());
}

void History::flush_if_due() {
  const Plan& plan = world_.plan;
  const Time now = world_.tag.time;
  auto& [period, flushed, changes] = thinning;
  if (plan.thin_history_after == 0) return flush();
  if (is_thinned() && now.ns() / period.ns() == flushed.ns() / period.ns()) return;
  const std::size_t before = outbox_.size();
  flush();
  flushed = now;
  changes += outbox_.size() - before;
  if (changes < plan.thin_history_after) return;
  changes = 0;
  // Without a step, the run so far sets the scale.
  const Duration first = plan.step > Duration{} ? plan.step : Duration::from_ns(now.ns() / 256 + 1);
  period = Duration::from_ns(2 * std::min((is_thinned() ? period : first).ns(), never.ns() / 2 - 1));
}

void History::flush() {
  for (std::size_t i = 0; i < world_.pools.size(); ++i) {
    std::vector<Slot> slots = std::exchange(told_[i].touched, {});
    keep_each_once(slots);
    if (std::exchange(told_[i].all_touched, false)) {
      slots.clear();
      for (const Resident& resident : world_.pools[i].roll.residents) slots.push_back(resident.slot);
    }
    for (const Slot slot : slots) {
      if (slot != no_slot && world_.identities[slot].serial != 0) tell_attributes(slot, false);
    }
  }
  for (const Channel& channel : world_.channels) {
    std::vector<std::uint32_t> links = std::exchange(told(channel).touched, {});
    keep_each_once(links);
    for (const std::uint32_t link : links) {
      if (channel.graph.links()[link].from != no_slot) tell_ends(channel, link);
    }
  }
}

Value History::save() const {
  std::vector<Value> list;
  list.reserve(told_.size());
  for (const Told& one : told_) {
    list.push_back(Value::record({{"values", one.values ? one.values->save() : Value()},
                                  {"models", one.models ? one.models->save() : Value()},
                                  {"touched", to_value(one.touched)},
                                  {"all", one.all_touched}}));
  }
  return Value::list(std::move(list));
}

void History::restore(const Value& saved, bool started) {
  if (saved.items().size() != told_.size()) throw Error("the saved state has another setting of `history`");
  for (std::size_t i = 0; i < told_.size(); ++i) {
    const Value& from = saved.items()[i];
    if (told_[i].values) told_[i].values->restore(from.at("values"));
    if (told_[i].models) told_[i].models->restore(from.at("models"));
    assign(told_[i].touched, from.at("touched"));
    assign(told_[i].all_touched, from.at("all"));
    const bool of_pool = i < world_.pools.size();
    const Channel* channel = of_pool ? nullptr : &world_.channels[i - world_.pools.size()];
    const Store* now = of_pool ? world_.pools[i].states.get() : channel->ends.get();
    const auto covers = [&](const auto& store) {
      return !store || store->size() == (started ? now->size() : 0);
    };
    const std::size_t items = of_pool ? world_.places.size() : (now == nullptr ? 0 : now->size() / 2);
    check_saved(
        covers(told_[i].values) && covers(told_[i].models) &&
            std::ranges::all_of(told_[i].touched, [&](std::size_t item) { return started && item < items; }),
        "the history");
  }
}

}  // namespace simweft::network
