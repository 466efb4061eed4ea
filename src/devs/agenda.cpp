#include "agenda.hpp"

#include <algorithm>
#include <vector>

namespace simweft::detail {

void Agenda::drop_removed() {
  const auto gone = std::ranges::remove(blocks_, nullptr, &Block::type);
  blocks_.truncate(blocks_.size() - gone.size());
}

void Agenda::sort_blocks() {
  sorted_ = true;
  constexpr std::size_t few = 32;
  // With a fair share of all models on it, giving each id a place is quicker than comparing.
  constexpr std::size_t sparsest = 32;
  if (blocks_.size() > few) {
    const auto [least, most] = std::ranges::minmax(blocks_, {}, &Block::id);
    if (const std::uint64_t span = most->id - least->id + 1; span <= sparsest * blocks_.size()) {
      std::vector<Block*> places(span);
      for (Block* block : blocks_) places[block->id - least->id] = block;
      Block** end = blocks_.begin();
      // The last place is filled, so this never writes past the end.
      for (Block* block : places) {
        *end = block;
        end += block != nullptr ? 1 : 0;
      }
      return;
    }
  }
  std::ranges::sort(blocks_, {}, &Block::id);
}

}  // namespace simweft::detail
