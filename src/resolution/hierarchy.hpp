#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/value.hpp"

namespace simweft::resolution {

/// An entity by its number. A parent's number is below those of its parts.
using Entity = std::uint32_t;
inline constexpr Entity no_entity = ~Entity{};

/// A position in the list of levels: the higher, the finer.
using Level = std::uint16_t;

template <class Number>
void sort_and_drop_repeats(std::vector<Number>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
}

/// Which entity is part of which. An entity with no parts is a leaf, whatever its level.
class Hierarchy {
 public:
  explicit Hierarchy(const std::vector<std::string>& levels = {}) : levels_(levels.begin(), levels.end()) {}

  /// `id` is a string that no entity has yet.
  Entity add(Value id, Entity parent, Level level);

  std::size_t size() const { return ids_.size(); }
  /// no_entity if there is none.
  Entity find(std::string_view id) const { return numbers_[slot_of(id, key_of(id))].entity; }
  /// Finds up to `batch_size` ids. In a large hierarchy that mostly waits for memory, and these waits
  /// overlap.
  void find_all(std::span<const std::string_view> ids, std::span<Entity> found) const;
  static constexpr std::size_t batch_size = 32;
  /// Starts to fetch what parent() will read. Unless a function that only prefetches is inlined, GCC takes it
  /// to do nothing and drops its calls.
  [[gnu::always_inline]] void prefetch(Entity entity) const { __builtin_prefetch(&nodes_[entity]); }
  /// The Error for an id or a pattern that names no entity.
  [[noreturn]] void refuse_unknown(const std::string& id) const;
  /// The entity of that id, or else the topmost of those that fit the pattern.
  std::vector<Entity> matching(const std::string& pattern) const;

  const Value& id(Entity entity) const { return ids_[entity]; }
  Entity parent(Entity entity) const { return nodes_[entity].parent; }
  /// Its position among its parent's parts.
  std::uint32_t position(Entity entity) const { return nodes_[entity].position; }
  Level level(Entity entity) const { return nodes_[entity].level; }
  std::uint32_t part_count(Entity entity) const { return nodes_[entity].parts; }
  bool is_leaf(Entity entity) const { return part_count(entity) == 0; }
  const std::vector<Entity>& parts(Entity entity) const { return parts_[entity]; }
  const std::vector<Entity>& roots() const { return roots_; }

  Level levels() const { return static_cast<Level>(levels_.size()); }
  const Value& level_name(Level level) const { return levels_[level]; }
  /// The level of that name, or an Error with a hint.
  Level level_named(const std::string& name) const;

  /// Whether `entity` need not be taken apart to be shown at `level`.
  bool stands_at(Entity entity, Level level) const { return this->level(entity) >= level || is_leaf(entity); }
  /// The entity that shows `entity` at `level`, or `entity` itself if it is coarser than that.
  Entity lift(Entity entity, Level level) const;
  /// Whether `part` is `whole` or lies below it.
  bool contains(Entity whole, Entity part) const;

  /// Calls `visit` for `entity`, and goes on into its parts if that returns true.
  template <class Visit>
  void descend(Entity entity, Visit&& visit) const {
    if (!visit(entity) || is_leaf(entity)) return;
    for (const Entity part : parts_[entity]) descend(part, visit);
  }
  /// Calls `visit` for the topmost entities at or below `entity` that pass `test`.
  template <class Test, class Visit>
  void for_each_topmost(Entity entity, Test test, Visit visit) const {
    descend(entity, [&](Entity each) { return !test(each) || (visit(each), false); });
  }
  template <class Visit>
  void for_each_leaf(Entity entity, Visit visit) const {
    for_each_topmost(entity, [&](Entity each) { return is_leaf(each); }, visit);
  }
  /// Calls `visit` for the entities that show `entity` at `level`.
  template <class Visit>
  void for_each_at(Entity entity, Level level, Visit visit) const {
    for_each_topmost(lift(entity, level), [&](Entity each) { return stands_at(each, level); }, visit);
  }

 private:
  /// What an update reads on its way up, kept small.
  struct Node {
    Entity parent;
    std::uint32_t position;
    Level level;
    std::uint32_t parts = 0;
  };

  /// A short id is its own key, so that finding it among very many touches memory once. A longer one has a
  /// hash for its key, and is then compared.
  struct Key {
    std::uint64_t word = 0;
    std::uint32_t rest = 0;
  };
  struct Slot {
    std::uint64_t word = 0;
    std::uint32_t rest = 0;
    Entity entity = no_entity;
  };

  static Key key_of(std::string_view id);
  std::size_t first_slot(Key key) const;
  /// The slot that has `id`, or else the empty one where it belongs.
  std::size_t slot_of(std::string_view id, Key key) const;
  void index(Entity entity);

  std::vector<Value> levels_;
  std::vector<Node> nodes_;
  std::vector<Value> ids_;
  std::vector<std::vector<Entity>> parts_;
  std::vector<Entity> roots_;
  /// An open hash table whose size is a power of two. It is at most half full.
  std::vector<Slot> numbers_{2};
};

/// Entities of which none is part of another: the topmost that fit some patterns or, given a level, those
/// that show them at that level.
class Selection {
 public:
  Selection() = default;
  /// No patterns stand for all entities. Throws an Error for a pattern that fits nothing.
  Selection(const Hierarchy& hierarchy, std::vector<std::string> patterns, std::optional<Level> level);

  /// Takes in the entities that the hierarchy has gained.
  void grow(const Hierarchy& hierarchy);

  const std::vector<Entity>& members() const { return members_; }
  /// Whether `entity` is a member or part of one.
  bool covers(Entity entity) const { return heads_[entity] < above; }
  /// Whether it covers `entity` or any part of it.
  bool touches(Entity entity) const { return heads_[entity] != outside; }

  [[gnu::always_inline]] void prefetch(Entity entity) const { __builtin_prefetch(&heads_[entity]); }

  /// Calls `visit` for each member whose state depends on that of `entity`.
  template <class Visit>
  void for_each_overlapping(const Hierarchy& hierarchy, Entity entity, Visit visit) const {
    hierarchy.descend(entity, [&](Entity each) {
      if (covers(each)) visit(heads_[each]);
      return heads_[each] == above;
    });
  }

 private:
  static constexpr Entity outside = no_entity;
  static constexpr Entity above = no_entity - 1;

  std::vector<std::string> patterns_;
  std::optional<Level> level_;
  std::vector<Entity> members_;
  /// For each entity the member that covers it, or one of the two marks.
  std::vector<Entity> heads_;
  /// Whether it, or a whole that it is part of, fits a pattern.
  std::vector<bool> fits_;
};

}  // namespace simweft::resolution
