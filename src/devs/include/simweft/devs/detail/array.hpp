#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

namespace simweft::detail {

/// As realloc, but it throws.
void* reallocate(void* memory, std::size_t size);

/// So many bytes of new pages are asked for in one call, which is cheaper than a fault for each. They are
/// still in the cache when they are filled.
inline constexpr std::size_t page_batch = 256 << 10;
/// Gets the pages for the `needed` bytes at `start`, or for a batch within `room`, and returns their size.
std::size_t prepare_pages(void* start, std::size_t needed, std::size_t room);

/// A vector of plain data that grows by realloc. A large one grows without a copy, so its peak memory is its
/// size.
template <class T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Array() = default;
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(Array&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Array() { std::free(static_cast<void*>(begin_)); }

  T* begin() const { return begin_; }
  T* end() const { return end_; }
  bool empty() const { return begin_ == end_; }
  std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
  T& operator[](std::size_t position) const { return begin_[position]; }

  void push(T item) {
    if (end_ == limit_) [[unlikely]]
      grow(1);
    *end_++ = item;
  }
  /// Makes room for `count` more items, which count once truncate() takes them in.
  void make_room(std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end_) < count) [[unlikely]]
      grow(count);
  }
  void truncate(std::size_t size) { end_ = begin_ + size; }
  void swap(Array& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  [[gnu::noinline]] void grow(std::size_t more) {
    const std::size_t count = size();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    constexpr std::size_t each = sizeof(T);
    if (count + more > capacity_) {
      const std::size_t capacity = 2 * count + more + 7;
      begin_ = static_cast<T*>(reallocate(static_cast<void*>(begin_), capacity * each));
      end_ = begin_ + count;
      capacity_ = capacity;
    }
    limit_ = end_ + prepare_pages(static_cast<void*>(end_), more * each, (capacity_ - count) * each) / each;
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  /// The end of the prepared pages.
  T* limit_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace simweft::detail
