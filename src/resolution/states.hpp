#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "hierarchy.hpp"
#include "rules.hpp"

namespace simweft::resolution {

/// The attributes of every entity, consistent across all levels whichever level was last written.
///
/// Writing an entity only leaves marks on the way to its root. Wholes are aggregated, and parts
/// disaggregated, when they are read. Parts are always worked out from the state that they last had in their
/// own right, so rounding does not pile up, and what is read never depends on what was read before.
class States {
 public:
  /// `initial` holds one state after another. Those of wholes matter only where the rule is `own`.
  States(Hierarchy& hierarchy, Rules rules, std::vector<Value> initial);

  /// The view lasts until the next call that writes.
  std::span<const Value> get(Entity entity);
  /// `given` has a field for each attribute; an absent one stays as it is.
  void set(Entity entity, std::span<const Field> given);

  /// Starts to fetch what set() will touch.
  [[gnu::always_inline]] void prefetch(Entity entity) {
    hierarchy_.prefetch(entity);
    if (const std::span<const Value> values = row(entity); !values.empty()) {
      constexpr std::size_t in_a_line = 64 / sizeof(Value);
      for (std::size_t i = 0; i + 1 < values.size(); i += in_a_line) __builtin_prefetch(&values[i]);
      __builtin_prefetch(&values.back());
    }
    __builtin_prefetch(&state_.leaves[entity]);
    __builtin_prefetch(&state_.marks[entity]);
  }

  /// Adds a leaf to the hierarchy, at the finest level.
  Entity add(const Value& id, Entity parent, std::span<const Value> state);
  /// Removes the entity with its parts, and any whole that has nothing else left.
  void remove(Entity entity);
  bool is_removed(Entity entity) const { return state_.leaves[entity] == 0; }

  Value save() const;
  /// The hierarchy must have all its entities back first.
  void restore(const Value& state);

 private:
  /// The parts of a whole are tallied in blocks of this many, and so are the blocks.
  static constexpr std::size_t block_size = 16;

  enum Mark : std::uint8_t {
    /// A part has changed since this whole was aggregated.
    behind = 1,
    /// This whole was written, so its parts follow it. It has a memory.
    leads = 2,
    /// Its parts have yet to follow.
    unspread = 4,
  };

  struct State {
    std::vector<Value> values;
    std::vector<std::uint8_t> marks;
    /// How many leaves below each entity are not removed.
    std::vector<std::uint32_t> leaves;
    /// For a whole that leads: its state before it did, then those of its parts once they have been read.
    std::vector<std::vector<Value>> memories;
    SIMWEFT_FIELDS(values, marks, leaves, memories)
  };

  /// One tier of a wide whole's blocks.
  struct Tier {
    std::vector<double> tallies;
    std::vector<bool> current;
  };

  std::span<Value> row(Entity entity) {
    return {state_.values.data() + entity * rules_.attributes(), rules_.attributes()};
  }

  /// Whether what was read back for the entity agrees with its parts.
  bool is_sound(Entity entity) const;

  enum class Purpose : std::uint8_t { read, write };
  void bring_down(Entity whole, Purpose purpose);
  void spread(Entity whole);
  void begin_change(Entity entity);
  void end_change(Entity entity);
  void mark_wholes(Entity entity);

  void refresh(Entity whole);
  std::vector<double> tally(Entity whole);
  void tally_parts(Entity whole, std::size_t block, std::span<double> tally);
  std::span<const double> tally_block(Entity whole, std::vector<Tier>& tiers, std::size_t tier,
                                      std::size_t block);

  Hierarchy& hierarchy_;
  Rules rules_;
  State state_;
  /// How many wholes lead. While none does, nothing has to be brought down.
  std::size_t leaders_ = 0;
  /// For wholes with more parts than one block. It can always be dropped and worked out again.
  std::unordered_map<Entity, std::vector<Tier>> blocks_;
};

}  // namespace simweft::resolution
