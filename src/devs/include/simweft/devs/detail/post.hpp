#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "simweft/devs/detail/array.hpp"
#include "simweft/devs/detail/block.hpp"

namespace simweft::detail {

class Routes;

/// One delivery. The letters of a model, or of one port, are chained by their positions.
struct Letter {
  const void* payload;
  std::uint32_t next;
  std::uint32_t port;
};

/// The messages of one step. Each payload is stored once, whatever its fan-out, in memory that the next step
/// reuses.
class Post {
 public:
  explicit Post(Routes& routes);
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post() { clear(); }

  /// A copy that lasts until clear().
  template <class T>
  const T* keep(T&& payload) {
    const T* kept = new (allocate(sizeof(T), alignof(T))) T(std::forward<T>(payload));
    if constexpr (!std::is_trivially_destructible_v<T>) {
      owned_.push({kept, [](const void* object) { static_cast<const T*>(object)->~T(); }});
    }
    return kept;
  }

  void deliver(Target target, const void* payload) {
    if (target.sort() != Target::Sort::model) return forward(target, payload);
    auto& block = target.object<Block>();
    const std::uint32_t before = std::exchange(block.inbox, static_cast<std::uint32_t>(letters.size()));
    letters.push({payload, before, target.port()});
    if (before == Block::asleep) receivers.push(&block);
  }

  /// Ends the step's letters and payloads.
  void clear() {
    letters.truncate(Block::awake + 1);
    if (!owned_.empty() || chunk_ > 0) release();
    free_ = start_;
  }

  Tag tag;
  Array<Letter> letters;
  /// The models that a letter woke.
  Array<Block*> receivers;
  /// What has reached the kernel's own output ports.
  Array<Letter> outgoing;

 private:
  struct Owned {
    const void* object;
    void (*destroy)(const void*);
  };

  void* allocate(std::size_t size, std::size_t alignment) {
    std::byte* place = free_ + (-reinterpret_cast<std::uintptr_t>(free_) & (alignment - 1));
    if (limit_ - place < static_cast<std::ptrdiff_t>(size)) [[unlikely]]
      return allocate_in_next_chunk(size, alignment);
    free_ = place + size;
    return place;
  }
  void* allocate_in_next_chunk(std::size_t size, std::size_t alignment);
  void use_chunk(std::size_t position);
  void release();
  void forward(Target target, const void* payload);
  void forward_slowly(Target target, const void* payload);
  void deliver_to_models(std::span<const Target> targets, const void* payload);

  Routes& routes_;
  std::byte* start_ = nullptr;
  std::byte* free_ = nullptr;
  std::byte* limit_ = nullptr;
  std::size_t chunk_ = 0;
  std::vector<std::vector<std::byte>> chunks_;
  Array<Owned> owned_;
};

}  // namespace simweft::detail
