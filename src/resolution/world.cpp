#include "world.hpp"

namespace simweft::resolution {

World::World(Plan blueprint)
    : plan(std::move(blueprint)),
      states(plan.hierarchy, std::move(plan.rules), std::move(plan.initial)),
      claims(plan),
      custody(plan, claims, states),
      view_type_(formal::view_type(*plan.formal)) {}

const Value& World::owner_name(Entity entity) const {
  const Custody::Seat& seat = custody.seat(entity);
  return seat.owner == Owners::nobody || seat.phase == Phase::parked ? own_name_
                                                                     : plan.owners.all[seat.owner].name;
}

Value World::view(Entity entity, bool registered, bool removed) {
  const Hierarchy& hierarchy = plan.hierarchy;
  const Entity whole = hierarchy.parent(entity);
  const Entity live = custody.live_whole(entity);
  const Value head[] = {hierarchy.id(entity),
                        registered,
                        removed,
                        whole == no_entity ? no_name_ : hierarchy.id(whole),
                        hierarchy.level_name(hierarchy.level(entity)),
                        live == no_entity ? Duration{} : custody.seat(live).period,
                        live == no_entity ? no_name_ : owner_name(live)};
  return formal::make_record(view_type_, head, states.get(entity));
}

Entity World::entity(const Value& id) const {
  const Entity found = plan.hierarchy.find(id.text());
  if (found == no_entity) plan.hierarchy.refuse_unknown(id.text());
  return found;
}

Owners::Position World::owner_at(std::size_t interface) const {
  const auto found = std::ranges::find(plan.owners.all, interface, &Owner::interface);
  return found == plan.owners.all.end() ? Owners::nobody
                                        : static_cast<Owners::Position>(found - plan.owners.all.begin());
}

}  // namespace simweft::resolution
