#include "tree.hpp"

#include <fmt/format.h>

#include <bit>

#include "simweft/core/encoding.hpp"

namespace simweft::detail {

Tree::~Tree() {
  for_each_block([&](Block& block) {
    if (block.type->destroy != nullptr && &block != unmade_) block.type->destroy(block);
  });
}

Tree::Spare Tree::allocate(const ModelType& type) {
  if (const auto found = spares_.find(&type); found != spares_.end() && !found->second.empty()) {
    const Spare spare = found->second.back();
    found->second.pop_back();
    return spare;
  }
  const std::size_t size = type.is_atomic() ? type.body_offset + type.body_size
                                            : Block::stream_offset(type.routes()) + sizeof(Stream);
  // A block that nearly fills its cache lines starts on one, so that it touches no more of them than it must.
  const std::size_t alignment = std::max(type.alignment, -size % cache_line <= size / 8 ? cache_line : 1);
  if (std::align(alignment, size, free_, free_size_) == nullptr) {
    constexpr std::size_t smallest = 512;
    constexpr std::size_t doublings = std::bit_width(page_batch / smallest) - 1;
    free_size_ = std::max(size + alignment, smallest << std::min(chunks_.size(), doublings));
    free_ = chunks_.emplace_back(reallocate(nullptr, free_size_), std::free).get();
    prepare_pages(free_, free_size_, free_size_);
    std::align(alignment, size, free_, free_size_);
  }
  free_size_ -= size;
  return {static_cast<Block*>(std::exchange(free_, static_cast<std::byte*>(free_) + size)), none};
}

Block& Tree::add(const ModelType& type, std::uint32_t parent, std::uint32_t leaf, std::uint32_t index) {
  std::uint32_t slot = slots();
  if (!free_slots.empty()) {
    slot = free_slots.back();
    free_slots.pop_back();
  }
  return place({next_id++, slot}, type, parent, leaf, index);
}

Block& Tree::place(PartId part, const ModelType& type, std::uint32_t parent, std::uint32_t leaf,
                   std::uint32_t index) {
  const std::uint32_t slot = part.slot;
  while (slots() <= slot) nodes_.push({});
  const auto [memory, first_pin] = allocate(type);
  Block& block =
      *new (memory) Block{&type, never, never, part.id, slot, {type.is_atomic() ? Block::asleep : none}};
  nodes_[slot] = {&block, parent, leaf, index, first_pin, slot, slot};
  if (parent == none) return block;
  std::uint32_t& first_child = nodes_[parent].block->first_child;
  if (first_child == none) first_child = slot;
  const std::uint32_t first = first_child;
  const std::uint32_t last = std::exchange(nodes_[first].previous, slot);
  nodes_[last].next = slot;
  nodes_[slot].next = first;
  nodes_[slot].previous = last;
  return block;
}

void Tree::remove(Block& block) {
  Node& node = nodes_[block.node];
  std::uint32_t& first = nodes_[node.parent].block->first_child;
  if (first == block.node) first = node.next == block.node ? none : node.next;
  nodes_[node.previous].next = node.next;
  nodes_[node.next].previous = node.previous;
  node.block = nullptr;

  const ModelType& type = *std::exchange(block.type, nullptr);
  block.next = never;
  if (type.destroy != nullptr) type.destroy(block);
  spares_[&type].push_back({&block, node.first_pin});
  free_slots.push_back(block.node);
}

std::uint32_t Tree::intern(std::string_view leaf) {
  if (const auto found = leaf_numbers_.find(leaf); found != leaf_numbers_.end()) return found->second;
  const auto number = static_cast<std::uint32_t>(leaves_.size());
  leaves_.push_back({std::string(leaf), hash_bytes(leaf)});
  leaf_numbers_.emplace(leaves_.back().text, number);
  return number;
}

Random Tree::derive(const Random& parent, const Node& node) const {
  const Random named = parent.derive(leaves_[node.leaf].hash);
  return node.index == Builder::no_index ? named : named.derive(node.index);
}

std::string Tree::name(const Node& node) const {
  if (node.index == Builder::no_index) return leaf(node.leaf);
  if (node.index == Node::born) return fmt::format("{}#{}", leaf(node.leaf), node.block->id);
  return fmt::format("{}[{}]", leaf(node.leaf), node.index);
}

std::string Tree::path(std::uint32_t slot) const {
  std::vector<std::string> names{name(nodes_[slot])};
  for (slot = nodes_[slot].parent; slot != 0 && slot != none; slot = nodes_[slot].parent) {
    names.push_back(name(nodes_[slot]));
  }
  return fmt::to_string(fmt::join(names.rbegin(), names.rend(), "."));
}

}  // namespace simweft::detail
