#pragma once

#include <unordered_map>
#include <vector>

#include "plan.hpp"

namespace simweft::resolution {

/// The resolution that is wanted for each leaf, which the entities then move towards.
///
/// An order from the host or a model stands until the next one. A condition's hold lies over it for as long
/// as the condition lasts; of several holds, the finest level and the shortest period count.
class Claims {
 public:
  struct Hold {
    /// The trigger's position, and the entity for which its condition is met.
    std::uint32_t trigger = 0;
    Entity watched = 0;
    /// The entity over whose leaves it lies.
    Entity scope = 0;
    Wish wish;
    SIMWEFT_FIELDS(trigger, watched, scope, wish)
  };

  explicit Claims(const Plan& plan);

  /// The finest level and the shortest period among the entity's leaves.
  Level level(Entity entity) const;
  Duration period(Entity entity) const;

  /// Throws an Error if the wish goes against an order that was accepted at this tag.
  void check_orders(Entity scope, const Wish& wish) const;
  /// Throws an Error if the wish is coarser or slower than a condition's hold.
  void check_holds(Entity scope, const Wish& wish) const;

  // Each of these returns whether what is wanted has changed.

  /// Also breaks the holds that say otherwise.
  bool order(Entity scope, const Wish& wish, const std::string& by);
  bool hold(const Hold& hold);
  bool release(const Hold& hold);

  /// Forgets who gave orders at this tag.
  void end_step() { ordered_.clear(); }

  /// Takes in a new leaf, which is wanted as its first sibling is.
  void add(Entity leaf);

  Value save() const;
  void restore(const Value& state);

 private:
  struct Leaf {
    Level level = 0;
    Duration period;
    std::vector<Hold> holds;
    SIMWEFT_FIELDS(level, period, holds)

    std::pair<Level, Duration> wanted() const;
  };

  /// Who gave a leaf its level and its period at this tag.
  struct Ordered {
    std::optional<std::string> level;
    std::optional<std::string> period;
  };

  template <class Edit>
  bool edit(Entity scope, Edit edit);
  void count(Entity leaf, int change);
  void count_all();

  const Plan& plan_;
  /// By entity; those of wholes are not used.
  std::vector<Leaf> leaves_;
  /// For each entity and level, how many of its leaves are wanted at that level.
  std::vector<std::int32_t> counts_;
  std::unordered_map<Entity, Ordered> ordered_;
};

}  // namespace simweft::resolution
