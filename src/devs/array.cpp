#include "simweft/devs/detail/array.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <new>

namespace simweft::detail {

void* reallocate(void* memory, std::size_t size) {
  void* const moved = std::realloc(memory, size);
  if (moved == nullptr) throw std::bad_alloc();
  return moved;
}

// Huge pages would be cheaper still on a bare machine, but cost three times as much in a virtual one that
// gives its free memory back to the host.
std::size_t prepare_pages(void* start, std::size_t needed, std::size_t room) {
  constexpr std::size_t few = 16 << 10;
  const std::size_t size = std::min(room, std::max(needed, page_batch));
  if (size > few) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(start) % static_cast<std::size_t>(::getpagesize());
    ::madvise(static_cast<std::byte*>(start) - offset, size + offset, MADV_POPULATE_WRITE);
  }
  return size;
}

}  // namespace simweft::detail
