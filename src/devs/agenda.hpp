#pragma once

#include "fetch.hpp"
#include "simweft/devs/detail/array.hpp"
#include "simweft/devs/detail/block.hpp"

namespace simweft::detail {

/// Models that are to take their turns in the order of their ids.
class Agenda {
 public:
  void push(Block& block) {
    sorted_ &= block.id > last_id_;
    last_id_ = block.id;
    blocks_.push(&block);
  }
  /// Fills this empty agenda with those of a sorted one for which `stays` is true. They need no look at their
  /// ids.
  template <class Stays>
  [[gnu::always_inline]] void select(const Agenda& from, Stays stays) {
    blocks_.make_room(from.blocks_.size());
    Block** end = blocks_.begin();
    for_each_fetched(from, [&](Block* block) __attribute__((always_inline)) {
      if (stays(*block)) *end++ = block;
    });
    blocks_.truncate(static_cast<std::size_t>(end - blocks_.begin()));
    if (!empty()) last_id_ = end[-1]->id;
  }
  /// Nearly free if they were pushed in order.
  void sort() {
    if (!sorted_) sort_blocks();
  }
  void clear() {
    blocks_.truncate(0);
    last_id_ = 0;
    sorted_ = true;
  }
  void swap(Agenda& other) noexcept {
    blocks_.swap(other.blocks_);
    std::swap(last_id_, other.last_id_);
    std::swap(sorted_, other.sorted_);
  }
  void drop_removed();

  bool empty() const { return blocks_.empty(); }
  Block** begin() const { return blocks_.begin(); }
  Block** end() const { return blocks_.end(); }

 private:
  void sort_blocks();

  Array<Block*> blocks_;
  std::uint64_t last_id_ = 0;
  bool sorted_ = true;
};

}  // namespace simweft::detail
