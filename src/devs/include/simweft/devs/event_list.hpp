#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "simweft/core/time.hpp"
#include "simweft/devs/detail/array.hpp"

namespace simweft {

/// Items by the time of their next event, at a cost that grows neither with their number nor with the spread
/// of their times. `Item` is a pointer or an index.
///
/// An event is never taken out early: its owner pushes the new time, and says through `due(time, item)` which
/// events still hold. The same event may come up twice.
///
/// Later events lie unsorted in a wheel of buckets, by the highest digit in which their time differs from the
/// latest that was taken out of it. A few at a time are sorted into a short run. One that arrives for a time
/// which the run has already covered goes to a heap, which is all that a small list uses. Items that keep
/// step with each other bypass all of these, as one crowd.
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
    if (time == crowd_time_) return crowd_.push(item);
    if (time == latest_ && crowd_.size() < small) return start_crowd(time, item);
    latest_ = time;
    push_alone({time, item});
  }

  /// The time of the earliest event that holds, or `never`.
  template <class Due>
  Time next(Due due) {
    const Time time = next_alone(due);
    if (time <= crowd_time_) return time;
    for (std::size_t size = crowd_.size(); size > 0; crowd_.truncate(--size)) {
      if (due(crowd_time_, crowd_[size - 1])) return crowd_time_;
    }
    end_crowd();
    return time;
  }

  /// Takes out the events at `time`, which next() gave, and calls `take(item)` for each, whether it holds or
  /// not.
  template <class Take>
  void pop(Time time, Take take) {
    for (; head_ < run_.size() && run_[head_].time == time; ++head_) take(run_[head_].item);
    for (; !heap_.empty() && heap_.front().time == time; pop_heap()) take(heap_.front().item);
    if (time != crowd_time_) return;
    for (const Item item : crowd_) take(item);
    end_crowd();
  }

  /// An event that is likely to come up after `count` others, or null. It serves to fetch memory ahead of
  /// need.
  const Event* ahead(std::size_t count) const {
    return head_ + count < run_.size() ? &run_[head_ + count] : nullptr;
  }

  /// Keeps memory in proportion to `items`, the most events that can hold. Call it once a step.
  template <class Due>
  void prune(std::size_t items, Due due) {
    if (size() > 2 * items + small) [[unlikely]]
      drop_stale(items, due);
  }

 private:
  static constexpr int digit_bits = 6;
  static constexpr int levels = 11;
  static constexpr std::size_t digits = 1 << digit_bits;
  static constexpr std::size_t small = 32;
  static constexpr std::size_t lookahead = 8;
  /// The most events that are sorted at once, which keeps the work in the cache.
  static constexpr std::size_t sortable = 4096;
  /// A bucket that has held more gives its memory back.
  static constexpr std::size_t roomy = sortable;

  static constexpr auto later = [](const Event& a, const Event& b) { return a.time > b.time; };
  static constexpr auto earlier = [](const Event& a, const Event& b) { return a.time < b.time; };

  std::size_t size() const { return filed_ + run_.size() - head_ + heap_.size() + crowd_.size(); }

  template <class Due>
  static void keep_due(std::vector<Event>& events, Due due) {
    // Without a branch, the cache misses of `due` overlap.
    std::size_t kept = 0;
    for (const Event event : events) {
      events[kept] = event;
      kept += due(event.time, event.item) ? 1 : 0;
    }
    events.resize(kept);
  }

  template <class Due>
  [[gnu::noinline]] void drop_stale(std::size_t items, Due due) {
    if (filed_ > sortable) {
      filed_ = 0;
      for (std::vector<Event>& bucket : wheel_) {
        if (bucket.empty()) continue;
        // One event stays in any case, as the bucket is marked as used.
        const Event first = bucket.front();
        keep_due(bucket, due);
        if (bucket.empty()) bucket.push_back(first);
        if (bucket.capacity() > roomy + 8 * bucket.size()) bucket.shrink_to_fit();
        filed_ += bucket.size();
      }
      if (size() <= items + items / 2) return;
    }
    std::vector<Event> events = take_all();
    for (const Item item : crowd_) events.push_back({crowd_time_, item});
    end_crowd();
    keep_due(events, due);
    if (events.size() > items) {
      std::sort(events.begin(), events.end());
      events.erase(std::unique(events.begin(), events.end()), events.end());
    }
    refile(events);
  }

  void push_alone(Event event) {
    if (event.time > covered_) return file(event);
    heap_.push_back(event);
    std::push_heap(heap_.begin(), heap_.end(), later);
    if (heap_.size() > small + (filed_ + run_.size() - head_) / 8) refile(take_all());
  }

  template <class Due>
  Time next_alone(Due due) {
    for (;;) {
      if (run_.size() - head_ < lookahead && filed_ > 0) extend_run(due);
      const bool in_heap = !heap_.empty() && (head_ == run_.size() || heap_.front().time < run_[head_].time);
      if (!in_heap && head_ == run_.size()) return never;
      const Event& event = in_heap ? heap_.front() : run_[head_];
      if (due(event.time, event.item)) return event.time;
      in_heap ? pop_heap() : void(++head_);
    }
  }

  [[gnu::noinline]] void start_crowd(Time time, Item first) {
    for (const Item item : crowd_) push_alone({crowd_time_, item});
    end_crowd();
    crowd_time_ = time;
    crowd_.push(first);
  }
  void end_crowd() {
    crowd_.truncate(0);
    crowd_time_ = never;
  }

  void pop_heap() {
    std::pop_heap(heap_.begin(), heap_.end(), later);
    heap_.pop_back();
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

  template <class Due>
  [[gnu::noinline]] void extend_run(Due due) {
    run_.erase(run_.begin(), run_.begin() + static_cast<std::ptrdiff_t>(head_));
    head_ = 0;
    while (run_.size() < 2 * lookahead && filed_ > 0) {
      // A run that reached far ahead would send many new events to the heap.
      const std::size_t most = std::clamp(filed_ / 16, small, sortable);
      std::vector<Event>& bucket = take_first_bucket();
      if (bucket.size() <= most) keep_due(bucket, due);
      if (!bucket.empty()) sort_or_split(bucket, bucket.size() <= most);
      recycle(bucket);
    }
  }

  void sort_or_split(const std::vector<Event>& bucket, bool is_sortable) {
    std::int64_t least = never.ns();
    std::int64_t most = 0;
    for (const Event& event : bucket) {
      least = std::min(least, event.time.ns());
      most = std::max(most, event.time.ns());
    }
    if (least == most) {
      run_.insert(run_.end(), bucket.begin(), bucket.end());
    } else if (!is_sortable || !sort_into_run(bucket, least, most)) {
      base_ = static_cast<std::uint64_t>(least);
      covered_ = Time::from_ns(least - 1);
      for (const Event& event : bucket) file(event);
      return;
    }
    base_ = static_cast<std::uint64_t>(most);
    covered_ = Time::from_ns(most);
  }

  /// Spreads the events over more bins than there are of them, which leaves few out of order. Does nothing,
  /// and returns false, if they are too bunched for that.
  bool sort_into_run(const std::vector<Event>& bucket, std::int64_t least, std::int64_t most) {
    const auto span = static_cast<std::uint64_t>(most - least);
    const int shift = std::max(0, static_cast<int>(std::bit_width(span) - std::bit_width(bucket.size())) - 1);
    const auto bin = [&](const Event& event) {
      return static_cast<std::uint64_t>(event.time.ns() - least) >> shift;
    };
    bins_.assign((span >> shift) + 1, 0);
    std::size_t pairs = 0;
    for (const Event& event : bucket) pairs += bins_[bin(event)]++;
    if (pairs > small * bucket.size()) return false;
    std::exclusive_scan(bins_.begin(), bins_.end(), bins_.begin(), 0U);
    run_.resize(run_.size() + bucket.size());
    Event* const first = &*(run_.end() - static_cast<std::ptrdiff_t>(bucket.size()));
    for (const Event& event : bucket) first[bins_[bin(event)]++] = event;
    for (Event* next = first + 1; next < first + bucket.size(); ++next) {
      for (Event* at = next; at != first && at->time < at[-1].time; --at) std::swap(*at, at[-1]);
    }
    return true;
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

  /// A crowd starts when two events in a row have one time, unless a large one is still waiting.
  detail::Array<Item> crowd_;
  Time crowd_time_ = never;
  Time latest_ = never;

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
  std::vector<std::uint32_t> bins_;
};

}  // namespace simweft
