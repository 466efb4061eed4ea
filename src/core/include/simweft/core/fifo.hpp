#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace simweft {

/// A first-in, first-out queue for a model's state. Unlike std::deque, it takes no memory until it is used.
template <class T>
class Fifo {
 public:
  using value_type = T;

  bool empty() const { return head_ == items_.size(); }
  std::size_t size() const { return items_.size() - head_; }
  T& front() { return items_[head_]; }
  const T& front() const { return items_[head_]; }
  T& back() { return items_.back(); }
  const T& back() const { return items_.back(); }
  auto begin() const { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  auto end() const { return items_.end(); }

  void push(T item) { items_.push_back(std::move(item)); }
  void pop() {
    if (++head_ * 2 < items_.size()) return;
    items_.erase(items_.begin(), begin());
    head_ = 0;
  }
  void clear() {
    items_.clear();
    head_ = 0;
  }

 private:
  std::vector<T> items_;
  std::size_t head_ = 0;
};

}  // namespace simweft
