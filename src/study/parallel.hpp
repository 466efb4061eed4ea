#pragma once

#include <cstddef>
#include <functional>

namespace simweft::study {

/// Calls `work` with each number below `count`, on the calling thread and others: `threads` in all, or one
/// for each core if that is 0. After an exception no more calls begin, and it is passed on when all have
/// ended.
void in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

}  // namespace simweft::study
