#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/network/detail/world.hpp"

namespace simweft::network {

/// A component as others see it: read-only, and as it stood before the hooks that are now running. It is
/// valid until the hook returns; keep its ref() to find it again.
class Peer {
 public:
  Peer(World& world, Slot slot) : world_(&world), slot_(slot) {}

  /// As in the scenario and the results. A clone's is its type and a number, as in "shoot#12".
  std::string id() const { return world_->id(slot_); }
  ComponentRef ref() const { return world_->ref(slot_); }
  /// Its key under `components` in the scenario.
  const std::string& type_name() const { return pool().population->name; }
  Point position() const { return world_->identities[slot_].position; }
  /// In metres.
  double distance_to(Peer other) const {
    return distance(position(), other.position(), world_->plan.coordinates);
  }
  /// Nothing unless it is a clone whose parent still lives.
  std::optional<Peer> parent() const;

  template <class C>
  bool is() const {
    return pool().identity == &typeid(C) || *pool().identity == typeid(C);
  }
  /// These two throw an Error unless it is a C.
  template <class C>
  const typename C::State& state() const {
    // All of the shortcut is read before any branch, so that a loop over neighbours reads it once.
    const Shortcut& shortcut = world_->shortcut;
    const auto* cells = static_cast<const typename StoreOf<typename C::State>::Cell*>(shortcut.states);
    const std::uint32_t size = shortcut.size * (shortcut.identity == &typeid(C) ? 1U : 0U);
    if (slot_ - shortcut.first < size) [[likely]]
      return cells[slot_ - shortcut.first].object;
    return object<C, typename C::State>(*pool().shown);
  }
  template <class C>
  const C& params() const {
    return object<C, C>(*pool().models);
  }

  /// For components of any type: a field of the state, or else a parameter, by name. A number is converted to
  /// `unit` if both have one. These throw an Error if there is no such field.
  bool has(std::string_view attribute) const { return pool().type->attribute(attribute) != nullptr; }
  double number(std::string_view attribute, std::string_view unit = {}) const;
  Value value(std::string_view attribute) const;

  friend bool operator==(Peer a, Peer b) { return a.slot_ == b.slot_; }

 private:
  const Pool& pool() const { return world_->pool_of(slot_); }
  const Attribute& require(std::string_view attribute) const;
  /// Takes no `this`, which lets a Peer stay in registers.
  [[noreturn]] static void wrong_type(const World& world, Slot slot);

  template <class C, class T>
  const T& object(const Store& store) const {
    if (!is<C>()) [[unlikely]]
      wrong_type(*world_, slot_);
    return StoreOf<T>::of(store).cells[world_->places[slot_].index].object;
  }

  World* world_;
  Slot slot_;
};

/// A component's place in a breadth-first spanning tree.
struct TreeNode {
  Peer component;
  /// Nothing at the root.
  std::optional<Peer> parent;
  std::uint32_t hops;
};

/// Questions about the paths from one component, along outgoing links. Each is answered on demand from the
/// links as they are, and searches no further than it must.
class Paths {
 public:
  /// Follows one kind of link, or all if `channel` is null.
  Paths(World& world, Slot root, const Channel* channel) : world_(&world), root_(root), channel_(channel) {}

  /// Nothing if no path leads there.
  std::optional<std::uint32_t> hops_to(Peer other) const;
  /// Those whose shortest path has exactly that many links.
  std::vector<Peer> at_hops(std::uint32_t hops) const;
  /// The breadth-first spanning tree, nearest first and starting with the root.
  std::vector<TreeNode> tree(std::uint32_t max_hops = UINT32_MAX) const;

 private:
  World* world_;
  Slot root_;
  const Channel* channel_;
};

}  // namespace simweft::network
