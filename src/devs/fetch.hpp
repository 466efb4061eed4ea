#pragma once

#include <cstddef>

#include "tree.hpp"

namespace simweft::detail {

/// Starts to bring the first two cache lines at `start` into the cache.
[[gnu::always_inline]] inline void fetch(const void* start) {
  // Without this, GCC takes a function that only prefetches for one with no effect, and drops the call.
  asm volatile("");
  __builtin_prefetch(start);
  __builtin_prefetch(static_cast<const std::byte*>(start) + Tree::cache_line);
}

inline Block& block_in(Block* block) { return *block; }
inline Block& block_in(Target model) { return model.object<Block>(); }

/// Calls `visit` for each of the blocks or targets. In a long list, it fetches each block some turns ahead.
template <class Items, class Visit>
[[gnu::always_inline]] inline void for_each_fetched(const Items& items, Visit visit) {
  constexpr std::ptrdiff_t long_list = 1 << 16;
  constexpr std::ptrdiff_t distance = 24;
  const auto end = items.end();
  auto at = items.begin();
  if (end - at > long_list) [[unlikely]] {
    for (; at + distance != end; ++at) {
      fetch(&block_in(at[distance]));
      visit(*at);
    }
  }
  for (; at != end; ++at) visit(*at);
}

}  // namespace simweft::detail
