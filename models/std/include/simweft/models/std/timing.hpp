#pragma once

#include <map>
#include <utility>

#include "simweft/devs/model.hpp"

namespace simweft::standard {

/// How durations vary about their mean. `uniform` lies within a `spread` to either side.
SIMWEFT_ENUM(Distribution, fixed, exponential, uniform)

Duration draw(Random& random, Distribution distribution, Duration mean, Duration spread);

/// Throws a ParameterError unless draw() can work with these. `name` is the mean's.
void check_timing(const std::string& name, Distribution distribution, Duration mean, Duration spread);

/// Items that each fall due at a time, for a model's state. Those of one time keep their order.
template <class T>
struct Timetable {
  /// The time of the model's latest transition.
  Time now;
  std::multimap<Time, T> items;
  SIMWEFT_FIELDS(now, items)

  void add(Duration wait, T item) { items.emplace_hint(items.end(), now + wait, std::move(item)); }
  Duration time_left() const { return items.empty() ? never : items.begin()->first - now; }

  /// Calls `visit(item)` for those that are due at `time`, which no item is before.
  template <class Visit>
  void for_each_due(Time time, Visit visit) const {
    for (auto item = items.begin(); item != items.end() && item->first == time; ++item) visit(item->second);
  }
  /// Moves on to `time`, and drops the items that are due then.
  void pass(Time time) {
    now = time;
    while (!items.empty() && items.begin()->first == time) items.erase(items.begin());
  }
};

}  // namespace simweft::standard
