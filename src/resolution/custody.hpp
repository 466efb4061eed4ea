#pragma once

#include <vector>

#include "claims.hpp"
#include "states.hpp"

namespace simweft::resolution {

/// Where a live entity stands with its owner. `parked` is between two owners, in the care of the hierarchy.
SIMWEFT_ENUM(Phase, dormant, running, releasing, parked)

/// Which entities are live, and who simulates them. Each leaf is in exactly one live entity.
///
/// A handover has two phases. The old owners are told to release, and remain the owners until they confirm,
/// which they do behind their last update. Only then are the new owners told to take, with states that hold
/// everything that happened at the old level.
class Custody {
 public:
  struct Seat {
    Phase phase = Phase::dormant;
    Level level = 0;
    Duration period;
    Owners::Position owner = Owners::nobody;
    /// What set off its latest switch.
    formal::Cause cause = formal::Cause::start;
    SIMWEFT_FIELDS(phase, level, period, owner, cause)
  };

  struct Order {
    Owners::Position owner;
    formal::Action action;
    formal::Cause cause;
    std::vector<Entity> entities;
  };

  /// What a step has brought about.
  struct Moves {
    std::vector<Order> orders;
    /// The entities whose seats have changed, in rising order.
    std::vector<Entity> changed;
  };

  Custody(const Plan& plan, const Claims& claims, const States& states);

  const Seat& seat(Entity entity) const { return seats_[entity]; }
  bool is_live(Entity entity) const { return seats_[entity].phase != Phase::dormant; }
  /// The live entity that is `entity` or has it as a part, or no_entity if it is disaggregated.
  Entity live_whole(Entity entity) const {
    while (entity != no_entity && !is_live(entity)) entity = plan_.hierarchy.parent(entity);
    return entity;
  }
  /// Calls `visit` for each live entity that overlaps `entity`.
  template <class Visit>
  void for_each_live(Entity entity, Visit visit) const {
    const Entity whole = live_whole(entity);
    plan_.hierarchy.for_each_topmost(
        whole == no_entity ? entity : whole, [&](Entity each) { return is_live(each); }, visit);
  }

  /// The topmost entity around `entity` that is live or should be, or else `entity`.
  Entity region(Entity entity) const;
  /// Notes that claims have changed, within what was this region before they did.
  void unsettle(Entity region, formal::Cause cause);
  /// The owner has let go of `entity`.
  void confirm(Entity entity);
  /// Takes in a new leaf. If `owner` simulates it already, it is not told to take it.
  void add(Entity leaf, Owners::Position owner);

  /// Moves towards the claims as far as the confirmations allow.
  Moves settle();

  Value save() const;
  void restore(const Value& state);

 private:
  std::optional<Level> wanted_level(Entity entity) const;
  void reconcile(Entity entity);
  bool vacate(Entity entity);
  void unseat(Entity entity);
  bool tell(Entity entity, formal::Action action);

  const Plan& plan_;
  const Claims& claims_;
  const States& states_;
  std::vector<Seat> seats_;
  std::vector<Entity> unsettled_;
  Moves moves_;
};

}  // namespace simweft::resolution
