#include "simweft/devs/detail/array.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace simweft::detail {

void* reallocate(void* memory, std::size_t size) {
  void* const moved = std::realloc(memory, size);
  if (moved == nullptr) throw std::bad_alloc();
  memory = moved;
  constexpr std::size_t large = 4 << 20;
  if (size >= large) {
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(memory) % static_cast<std::size_t>(::getpagesize());
    ::madvise(static_cast<std::byte*>(memory) - offset, size + offset, MADV_HUGEPAGE);
  }
  return memory;
}

}  // namespace simweft::detail
