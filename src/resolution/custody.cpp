#include "custody.hpp"

#include <algorithm>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::resolution {

using formal::Action;
using formal::Cause;

Custody::Custody(const Plan& plan, const Claims& claims, const States& states)
    : plan_(plan), claims_(claims), states_(states), seats_(plan.hierarchy.size()) {}

/// The level at which `entity` should be live, given that no whole above it is; nothing if it should be
/// disaggregated. The siblings of a part that switches alone must leave their whole too, and go to the next
/// finer level that has an owner.
std::optional<Level> Custody::wanted_level(Entity entity) const {
  const Hierarchy& hierarchy = plan_.hierarchy;
  const Entity whole = hierarchy.parent(entity);
  Level level = std::max<Level>(claims_.level(entity), whole == no_entity ? 0 : hierarchy.level(whole) + 1);
  const auto is_unowned = [&] {
    return plan_.owners.claim(entity) && plan_.owners.of(entity, level) == Owners::nobody;
  };
  while (level + 1 < hierarchy.levels() && is_unowned()) ++level;
  if (!hierarchy.is_leaf(entity))
    return hierarchy.stands_at(entity, level) && !is_unowned() ? std::optional(level) : std::nullopt;
  while (level > 0 && is_unowned()) --level;
  return level;
}

Entity Custody::region(Entity entity) const {
  for (Entity whole = entity; whole != no_entity; whole = plan_.hierarchy.parent(whole)) {
    if (is_live(whole) || wanted_level(whole)) entity = whole;
  }
  return entity;
}

void Custody::unsettle(Entity region, Cause cause) {
  plan_.hierarchy.descend(unsettled_.emplace_back(this->region(region)), [&](Entity each) {
    seats_[each].cause = cause;
    return true;
  });
}

void Custody::confirm(Entity entity) {
  seats_[entity].phase = Phase::parked;
  moves_.changed.push_back(entity);
  unsettled_.push_back(entity);
}

void Custody::add(Entity leaf, Owners::Position owner) {
  seats_.push_back({.cause = Cause::model});
  if (live_whole(leaf) == no_entity) {
    const Phase phase = owner == Owners::nobody ? Phase::parked : Phase::running;
    seats_.back() = {phase, *wanted_level(leaf), claims_.period(leaf), owner, Cause::model};
    moves_.changed.push_back(leaf);
  }
  unsettled_.push_back(leaf);
}

Custody::Moves Custody::settle() {
  for (Entity& entity : unsettled_) entity = region(entity);
  sort_and_drop_repeats(unsettled_);
  for (const Entity entity : unsettled_) reconcile(region(entity));
  unsettled_.clear();
  sort_and_drop_repeats(moves_.changed);
  return std::exchange(moves_, {});
}

void Custody::reconcile(Entity entity) {
  Seat& seat = seats_[entity];
  const std::optional<Level> level = wanted_level(entity);
  if (!level) {
    if (is_live(entity) && !vacate(entity)) return;
    if (is_live(entity)) unseat(entity);
    for (const Entity part : plan_.hierarchy.parts(entity)) reconcile(part);
    return;
  }
  const Duration period = claims_.period(entity);
  const Owners::Position owner = plan_.owners.of(entity, *level);
  const bool stays = seat.phase == Phase::running && seat.owner == owner;
  if (stays && seat.level == *level && seat.period == period) return;
  if (!stays) {
    bool vacant = true;
    for_each_live(entity, [&](Entity live) { vacant = vacate(live) && vacant; });
    if (!vacant) return;
    for_each_live(entity, [&](Entity live) { unseat(live); });
  }
  seat = {Phase::running, *level, period, owner, seat.cause};
  moves_.changed.push_back(entity);
  tell(entity, stays ? Action::pace : Action::take);
}

/// Returns whether no simulator has the live entity any more.
bool Custody::vacate(Entity entity) {
  Seat& seat = seats_[entity];
  if (seat.phase == Phase::running) {
    seat.phase = tell(entity, Action::release) ? Phase::releasing : Phase::parked;
  }
  return seat.phase == Phase::parked;
}

void Custody::unseat(Entity entity) {
  seats_[entity].phase = Phase::dormant;
  moves_.changed.push_back(entity);
}

/// Returns whether there was anybody to tell.
bool Custody::tell(Entity entity, Action action) {
  const Seat& seat = seats_[entity];
  if (seat.owner == Owners::nobody || states_.is_removed(entity)) return false;
  std::vector<Order>& orders = moves_.orders;
  const auto order = std::ranges::find_if(orders, [&](const Order& each) {
    return each.owner == seat.owner && each.action == action && each.cause == seat.cause;
  });
  (order == orders.end() ? orders.emplace_back(seat.owner, action, seat.cause) : *order)
      .entities.push_back(entity);
  return true;
}

Value Custody::save() const { return to_value(seats_); }

void Custody::restore(const Value& state) {
  assign(seats_, state);
  const auto fits = [&](const Seat& seat) {
    return seat.level < plan_.hierarchy.levels() && seat.period >= Duration{} &&
           (seat.owner == Owners::nobody || seat.owner < plan_.owners.all.size());
  };
  check_saved(seats_.size() == plan_.hierarchy.size() && std::ranges::all_of(seats_, fits),
              "the entities' owners");
}

}  // namespace simweft::resolution
