#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "simweft/devs/structure.hpp"

namespace simweft::detail {

inline constexpr std::uint32_t none = UINT32_MAX;

/// A model's place in the hierarchy, which no step needs. A name is the parent's and an interned leaf.
struct Node {
  /// The index of a model that was added during the run, whose name ends in its id.
  static constexpr std::uint32_t born = Builder::no_index - 1;

  /// Null in a free slot.
  Block* block = nullptr;
  std::uint32_t parent = none;
  std::uint32_t leaf = 0;
  std::uint32_t index = Builder::no_index;
  std::uint32_t first_pin = 0;
  /// The parts of one coupled model form a ring, in the order of adding.
  std::uint32_t next = none;
  std::uint32_t previous = none;
};

/// Owns the models of a kernel. Slot 0 stands for the outside, whose one part is the top model.
class Tree {
 public:
  static constexpr std::size_t cache_line = 64;

  Tree() = default;
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree();

  Node& operator[](std::uint32_t slot) const { return nodes_[slot]; }
  std::uint32_t slots() const { return static_cast<std::uint32_t>(nodes_.size()); }
  /// Null if that model is gone.
  Block* find(PartId part) const {
    Block* block = part.slot < slots() ? nodes_[part.slot].block : nullptr;
    return block != nullptr && block->id == part.id ? block : nullptr;
  }
  template <class Visit>
  void for_each_block(Visit visit) const {
    for (const Node& node : nodes_) {
      if (node.block != nullptr) visit(*node.block);
    }
  }
  template <class Visit>
  void for_each_child(const Block& coupled, Visit visit) const {
    if (coupled.first_child == none) return;
    std::uint32_t slot = coupled.first_child;
    while (visit(nodes_[slot]) && (slot = nodes_[slot].next) != coupled.first_child) {
    }
  }

  /// A block with its head set and nothing else. `first_pin` of its node is `none` unless the block had pins
  /// before.
  Block& add(const ModelType& type, std::uint32_t parent, std::uint32_t leaf, std::uint32_t index);
  /// The same in a given slot, which is free or new, and with a given id.
  Block& place(PartId part, const ModelType& type, std::uint32_t parent, std::uint32_t leaf,
               std::uint32_t index);
  /// Takes away a model that has no parts or links left. Its block stays readable, and is marked as removed.
  void remove(Block& block);
  /// Runs `construct`, which makes the model in `block`. One that throws has made nothing to destroy.
  template <class Construct>
  void construct(Block& block, Construct construct) {
    unmade_ = &block;
    construct();
    unmade_ = nullptr;
  }

  std::uint32_t intern(std::string_view leaf);
  const std::string& leaf(std::uint32_t number) const { return leaves_[number].text; }
  /// The stream of the part of that name in a coupled model with the stream `parent`.
  Random derive(const Random& parent, const Node& node) const;
  std::string name(const Node& node) const;
  std::string path(std::uint32_t slot) const;

  /// What decides the ids and slots of models to come.
  std::uint64_t next_id = 1;
  std::vector<std::uint32_t> free_slots;

 private:
  struct Leaf {
    std::string text;
    std::uint64_t hash;
  };
  struct Spare {
    Block* block;
    std::uint32_t first_pin;
  };

  Spare allocate(const ModelType& type);

  Array<Node> nodes_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> chunks_;
  void* free_ = nullptr;
  std::size_t free_size_ = 0;
  std::unordered_map<const ModelType*, std::vector<Spare>> spares_;
  std::deque<Leaf> leaves_;
  std::unordered_map<std::string_view, std::uint32_t> leaf_numbers_;
  const Block* unmade_ = nullptr;
};

}  // namespace simweft::detail
