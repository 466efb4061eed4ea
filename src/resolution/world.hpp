#pragma once

#include <vector>

#include "custody.hpp"
#include "simweft/bus/simulator.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/resolution/entities.hpp"

namespace simweft::resolution {

/// The positions of the simulator's outputs. After the fixed ones come one for each of the plan's audiences,
/// and then one for each of its owners.
namespace outlet {
enum : std::uint32_t { switches, owners, ignored, first_audience };
}

/// What the parts of the `entities` simulator share in one run.
struct World {
  explicit World(Plan blueprint);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  /// The entity as its subscribers and owners see it.
  Value view(Entity entity, bool registered, bool removed);
  /// The simulator that has the live entity.
  const Value& owner_name(Entity entity) const;
  /// The entity of that id, or an Error.
  Entity entity(const Value& id) const;
  /// The owner that is the simulator at that position among the interfaces, if any.
  Owners::Position owner_at(std::size_t interface) const;

  /// Starts to fetch what updates of these entities will touch. It passes over no_entity.
  [[gnu::always_inline]] void prefetch(std::span<const Entity> entities) {
    for (const Entity entity : entities) {
      if (entity == no_entity) continue;
      states.prefetch(entity);
      for (const Audience& audience : plan.audiences) audience.entities.prefetch(entity);
    }
    for (const Entity entity : entities) {
      const Entity whole = entity == no_entity ? no_entity : plan.hierarchy.parent(entity);
      if (whole != no_entity) plan.hierarchy.prefetch(whole);
    }
  }

  void send(std::size_t port, Value value) {
    outbox.push_back({static_cast<std::uint32_t>(port), std::move(value)});
  }
  void ignore(const Value& id, std::string source, std::string reason) {
    send(outlet::ignored, to_value(IgnoredRecord{id.text(), std::move(source), std::move(reason)}));
  }

  Plan plan;
  States states;
  Claims claims;
  Custody custody;
  /// What leaves at the next microstep.
  std::vector<Message> outbox;

 private:
  Type view_type_;
  Value own_name_{std::string(simulator_name)};
  Value no_name_{std::string()};
};

}  // namespace simweft::resolution
