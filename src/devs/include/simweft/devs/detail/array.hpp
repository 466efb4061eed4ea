#pragma once

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

namespace simweft::detail {

/// As realloc, but it throws, and asks for huge pages for a large size.
void* reallocate(void* memory, std::size_t size);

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
  }

 private:
  [[gnu::noinline]] void grow(std::size_t more) {
    const std::size_t count = size();
    const std::size_t capacity = 2 * count + more + 7;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer.
    begin_ = static_cast<T*>(reallocate(static_cast<void*>(begin_), capacity * sizeof(T)));
    end_ = begin_ + count;
    limit_ = begin_ + capacity;
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace simweft::detail
