#include "feeds.hpp"

#include <fmt/format.h>

#include "shares.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::resolution {

Feed::Feed(World& world, std::size_t audience)
    : world_(world), audience_(world.plan.audiences[audience]), port_(outlet::first_audience + audience) {}

void Feed::notice(Entity entity, Tag tag) {
  const std::optional<Duration>& period = audience_.binding->period;
  if (audience_.level) {
    const Time due = formal::due_time(tag, period.value_or(Duration{}));
    audience_.entities.for_each_overlapping(world_.plan.hierarchy, entity,
                                            [&](Entity member) { state_.due.mark(member, due); });
    return;
  }
  world_.custody.for_each_live(entity, [&](Entity live) {
    if (audience_.entities.touches(live))
      state_.due.mark(live, formal::due_time(tag, period.value_or(world_.custody.seat(live).period)));
  });
}

/// A whole and the parts that replace it fall due together, so that the subscriber's totals stay right.
void Feed::notice_seat(Entity entity, Tag tag) {
  if (audience_.level || !audience_.entities.touches(entity)) return;
  state_.due.mark(entity, formal::due_time(tag, audience_.binding->period.value_or(Duration{})));
}

void Feed::flush(Time now) {
  if (next() > now) return;
  state_.announced.resize(world_.plan.hierarchy.size());
  for (const Entity entity : state_.due.take(now)) {
    const bool shown =
        !world_.states.is_removed(entity) && (audience_.level || world_.custody.is_live(entity));
    if (shown || state_.announced[entity])
      world_.send(port_, world_.view(entity, !state_.announced[entity], !shown));
    state_.announced[entity] = shown;
  }
}

Value Feed::save() const { return to_value(state_); }

void Feed::restore(const Value& state) {
  assign(state_, state);
  check_saved(state_.due.is_sound(world_.plan.hierarchy.size()), "the updates that are due");
}

void Router::restore(const Value& state) {
  assign(waiting_, state);
  for (const auto& [name, interaction] : waiting_) {
    const auto formal = world_.plan.classes.find(name);
    check_saved(formal != nullptr && formal->target && has_shape(interaction, formal::update_type(*formal)),
                "the interactions that wait for an owner");
  }
}

void Router::accept(const formal::Class& formal, const Value& interaction) {
  world_.entity(interaction.fields()[*formal.target].value);
  accepted_.emplace_back(&formal, interaction);
}

void Router::route(bool seats_changed) {
  if (seats_changed) {
    for (const auto& [name, interaction] : std::exchange(waiting_, {})) {
      tell_owners(*world_.plan.classes.find(name), interaction);
    }
  }
  for (const auto& [formal, interaction] : accepted_) {
    tell_observers(*formal, interaction);
    tell_owners(*formal, interaction);
  }
  accepted_.clear();
}

std::vector<Router::Piece> Router::aim(const formal::Class& formal, const Value& interaction,
                                       std::optional<Level> level) {
  const Entity target = world_.entity(interaction.fields()[*formal.target].value);
  if (world_.states.is_removed(target)) return {};
  std::vector<Entity> parts;
  const auto collect = [&](Entity part) {
    if (!world_.states.is_removed(part)) parts.push_back(part);
  };
  level ? world_.plan.hierarchy.for_each_at(target, *level, collect)
        : world_.custody.for_each_live(target, collect);
  if (parts.size() == 1 && parts.front() == target) return {{target, interaction}};

  std::vector<std::vector<Field>> fields(parts.size(),
                                         {interaction.fields().begin(), interaction.fields().end()});
  std::vector<bool> has_share(parts.size());
  for (std::size_t i = 0; i < formal.attributes.size(); ++i) {
    if (formal.attributes[i].split.empty()) continue;
    const std::size_t by = world_.plan.formal->position(formal.attributes[i].split);
    std::vector<double> weights(parts.size());
    std::ranges::transform(parts, weights.begin(),
                           [&](Entity part) { return world_.states.get(part)[by].number(); });
    const std::vector<Value> shares = split(interaction.fields()[i].value, weights);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      fields[part][i].value = shares[part];
      if (shares[part].number() != 0) has_share[part] = true;
    }
  }
  // With no amount to share, as in an order, every part gets it.
  const bool to_all = std::ranges::count(has_share, true) == 0;
  std::vector<Piece> pieces;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    fields[part][*formal.target].value = world_.plan.hierarchy.id(parts[part]);
    if (to_all || has_share[part]) pieces.push_back({parts[part], Value::record(std::move(fields[part]))});
  }
  return pieces;
}

void Router::tell_observers(const formal::Class& formal, const Value& interaction) {
  for (std::size_t i = 0; i < world_.plan.audiences.size(); ++i) {
    const Audience& audience = world_.plan.audiences[i];
    if (audience.binding->formal.get() != &formal || world_.owner_at(audience.interface) != Owners::nobody)
      continue;
    for (Piece& piece : aim(formal, interaction, audience.level)) {
      if (audience.entities.touches(piece.target))
        world_.send(outlet::first_audience + i, std::move(piece.interaction));
    }
  }
}

void Router::tell_owners(const formal::Class& formal, const Value& interaction) {
  const std::vector<Audience>& audiences = world_.plan.audiences;
  const std::vector<Piece> pieces = aim(formal, interaction, std::nullopt);
  const Entity aimed = world_.entity(interaction.fields()[*formal.target].value);
  if (pieces.empty())
    world_.ignore(world_.plan.hierarchy.id(aimed), formal.name, "the entity has been removed");
  for (const auto& [target, piece] : pieces) {
    const Custody::Seat& seat = world_.custody.seat(target);
    if (seat.phase != Phase::running) {
      // It keeps its finest aim, in case the whole that has its target now comes apart.
      waiting_.emplace_back(formal.name, world_.plan.hierarchy.contains(target, aimed) ? interaction : piece);
    } else if (seat.owner != Owners::nobody) {
      const Owner& owner = world_.plan.owners.all[seat.owner];
      const std::size_t sent = world_.outbox.size();
      for (std::size_t i = 0; i < audiences.size(); ++i) {
        if (audiences[i].interface == owner.interface && audiences[i].binding->formal.get() == &formal)
          world_.send(outlet::first_audience + i, piece);
      }
      if (world_.outbox.size() > sent) continue;
      world_.ignore(world_.plan.hierarchy.id(target), formal.name,
                    fmt::format("its owner {} does not subscribe to this class", owner.name.text()));
    }
  }
}

}  // namespace simweft::resolution
