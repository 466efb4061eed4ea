#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

namespace simweft::formal {

/// Keeps numbered items until they are due, each at most once.
class Pacer {
 public:
  /// Makes `item` due at `time`, unless it is due no later already.
  void mark(std::uint32_t item, Time time) {
    if (item >= due_.size()) due_.resize(item + 1, never);
    if (due_[item] <= time) return;
    due_[item] = time;
    agenda_[time].push_back(item);
  }
  void cancel(std::uint32_t item) {
    if (item < due_.size()) due_[item] = never;
  }

  /// No item is due before this.
  Time next() const { return agenda_.empty() ? never : agenda_.begin()->first; }

  /// Takes out the items that are due by `now`, and returns them in rising order.
  std::vector<std::uint32_t> take(Time now);

  bool has(std::uint32_t item) const { return item < due_.size() && due_[item] != never; }
  /// Whether one that was read back holds together, and has only items below `count`.
  bool is_sound(std::size_t count) const;

 private:
  std::vector<Time> due_;
  /// May also hold an item under a time that is no longer its own.
  std::map<Time, std::vector<std::uint32_t>> agenda_;

 public:
  SIMWEFT_FIELDS(due_, agenda_)
};

/// When a change at `tag` is passed on under `period`: at once if that is zero, otherwise as a stepped
/// simulator would get it.
Time due_time(Tag tag, Duration period);

}  // namespace simweft::formal
