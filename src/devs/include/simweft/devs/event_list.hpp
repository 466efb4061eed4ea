#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include "simweft/core/time.hpp"

namespace simweft {

/// Items by the time of their next event, at a cost that grows neither with their number nor with the spread
/// of their times. `Item` is a pointer, whose object is fetched into the cache ahead of its turn, or an
/// index.
///
/// An event is never taken out early: its owner pushes the new time, and says through `due(time, item)` which
/// events still hold. The same event may come up twice.
///
/// Later events lie unsorted in a wheel of buckets, by the highest digit in which their time differs from the
/// latest that was taken out of it. A few at a time are sorted into a short run. One that arrives for a time
/// which the run has already covered goes to a heap, which is all that a small list uses.
template <class Item>
class EventList {
 public:
  struct Event {
    Time time;
    Item item;
    friend auto operator<=>(const Event&, const Event&) = default;
  };

  /// `time` is neither negative nor `never`.
  void push(Time time, Item item) {
    if (time > covered_) return file({time, item});
    heap_.push_back({time, item});
    std::push_heap(heap_.begin(), heap_.end(), later);
    if (heap_.size() > small + (filed_ + run_.size() - head_) / 8) refile(take_all());
  }

  /// The time of the earliest event that holds, or `never`.
  template <class Due>
  Time next(Due due) {
    for (;;) {
      if (head_ == run_.size() && filed_ > 0 && heap_.empty()) extend_run();
      const bool in_heap = !heap_.empty() && (head_ == run_.size() || heap_.front().time < run_[head_].time);
      if (!in_heap && head_ == run_.size()) return never;
      const Event& event = in_heap ? heap_.front() : run_[head_];
      if (due(event.time, event.item)) return event.time;
      in_heap ? pop_heap() : pop_run();
    }
  }

  /// Takes out the events at `time`, which next() gave, and calls `take(item)` for each, whether it holds or
  /// not.
  template <class Take>
  void pop(Time time, Take take) {
    for (; head_ < run_.size() && run_[head_].time == time; pop_run()) take(run_[head_].item);
    for (; !heap_.empty() && heap_.front().time == time; pop_heap()) take(heap_.front().item);
    if (run_.size() - head_ < lookahead && filed_ > 0) extend_run();
  }

  /// Keeps memory in proportion to `items`, the most events that can hold. Call it once a step.
  template <class Due>
  void prune(std::size_t items, Due due) {
    if (filed_ + run_.size() - head_ + heap_.size() <= 2 * items + small) [[likely]]
      return;
    std::vector<Event> events = take_all();
    std::erase_if(events, [&](const Event& event) { return !due(event.time, event.item); });
    if (events.size() > items) {
      std::sort(events.begin(), events.end());
      events.erase(std::unique(events.begin(), events.end()), events.end());
    }
    refile(events);
  }

 private:
  static constexpr int digit_bits = 6;
  static constexpr int levels = 11;
  static constexpr std::size_t digits = 1 << digit_bits;
  static constexpr std::size_t small = 32;
  static constexpr std::size_t lookahead = 8;
  /// A bucket of more is split rather than sorted.
  static constexpr std::size_t sortable = 16;
  /// A bucket that has held more gives its memory back.
  static constexpr std::size_t roomy = 1024;

  static constexpr auto later = [](const Event& a, const Event& b) { return a.time > b.time; };
  static constexpr auto earlier = [](const Event& a, const Event& b) { return a.time < b.time; };

  void pop_heap() {
    std::pop_heap(heap_.begin(), heap_.end(), later);
    heap_.pop_back();
  }
  void pop_run() {
    if constexpr (std::is_pointer_v<Item>) {
      if (head_ + lookahead < run_.size()) {
        const auto* object = reinterpret_cast<const char*>(run_[head_ + lookahead].item);
        __builtin_prefetch(object);
        __builtin_prefetch(object + 64);
      }
    }
    ++head_;
  }

  void file(Event event) {
    const auto time = static_cast<std::uint64_t>(event.time.ns());
    const auto level = static_cast<unsigned>(63 - std::countl_zero((time ^ base_) | 1)) / digit_bits;
    const std::uint64_t digit = time >> level * digit_bits & (digits - 1);
    wheel_[level * digits + digit].push_back(event);
    used_digits_[level] |= std::uint64_t{1} << digit;
    used_levels_ |= 1U << level;
    ++filed_;
  }

  std::vector<Event>& take_first_bucket() {
    const int level = std::countr_zero(used_levels_);
    std::uint64_t& used = used_digits_[level];
    std::vector<Event>& bucket = wheel_[level * digits + std::countr_zero(used)];
    used &= used - 1;
    if (used == 0) used_levels_ &= used_levels_ - 1;
    filed_ -= bucket.size();
    return bucket;
  }
  static void recycle(std::vector<Event>& bucket) {
    bucket.clear();
    if (bucket.capacity() > roomy) bucket.shrink_to_fit();
  }

  [[gnu::noinline]] void extend_run() {
    run_.erase(run_.begin(), run_.begin() + static_cast<std::ptrdiff_t>(head_));
    head_ = 0;
    while (run_.size() < 3 * lookahead && filed_ > 0) {
      std::vector<Event>& bucket = take_first_bucket();
      if (bucket.size() <= sortable) {
        for (const Event& event : bucket) insert_in_run(event);
      } else if (const auto [least, most] = std::ranges::minmax(bucket, earlier); least.time == most.time) {
        run_.insert(run_.end(), bucket.begin(), bucket.end());
      } else {
        base_ = static_cast<std::uint64_t>(least.time.ns());
        for (const Event& event : bucket) file(event);
      }
      recycle(bucket);
    }
    covered_ = run_.back().time;
    base_ = static_cast<std::uint64_t>(covered_.ns());
  }
  void insert_in_run(Event event) {
    run_.push_back(event);
    Event* place = &run_.back();
    for (; place != run_.data() && place[-1].time > event.time; --place) *place = place[-1];
    *place = event;
  }

  [[gnu::noinline]] std::vector<Event> take_all() {
    std::vector<Event> events(run_.begin() + static_cast<std::ptrdiff_t>(head_), run_.end());
    events.insert(events.end(), heap_.begin(), heap_.end());
    while (filed_ > 0) {
      std::vector<Event>& bucket = take_first_bucket();
      events.insert(events.end(), bucket.begin(), bucket.end());
      recycle(bucket);
    }
    run_.clear();
    head_ = 0;
    heap_.clear();
    return events;
  }
  [[gnu::noinline]] void refile(const std::vector<Event>& events) {
    covered_ = never;
    if (events.empty()) return;
    wheel_.resize(levels * digits);
    const Time least = std::ranges::min(events, earlier).time;
    base_ = static_cast<std::uint64_t>(least.ns());
    covered_ = Time::from_ns(least.ns() - 1);
    for (const Event& event : events) file(event);
  }

  /// Events up to this time are in the run or the heap, and later ones in the wheel.
  Time covered_ = never;
  std::vector<Event> run_;
  std::size_t head_ = 0;
  std::vector<Event> heap_;

  /// No later than any event in the wheel.
  std::uint64_t base_ = 0;
  std::size_t filed_ = 0;
  unsigned used_levels_ = 0;
  std::array<std::uint64_t, levels> used_digits_{};
  std::vector<std::vector<Event>> wheel_;
};

}  // namespace simweft
