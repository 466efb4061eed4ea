#include "simweft/adapter/pacer.hpp"

#include <algorithm>

namespace simweft::formal {

std::vector<std::uint32_t> Pacer::take(Time now) {
  std::vector<std::uint32_t> items;
  for (; !agenda_.empty() && next() <= now; agenda_.erase(agenda_.begin())) {
    for (const std::uint32_t item : agenda_.begin()->second) {
      if (due_[item] != next()) continue;
      due_[item] = never;
      items.push_back(item);
    }
  }
  std::ranges::sort(items);
  return items;
}

bool Pacer::is_sound(std::size_t count) const {
  return due_.size() <= count && std::ranges::all_of(agenda_, [&](const auto& entry) {
           return std::ranges::all_of(entry.second, [&](std::uint32_t item) { return item < due_.size(); });
         });
}

Time due_time(Tag tag, Duration period) {
  if (period == Duration{}) return tag.time;
  const Duration past = Duration::from_ns(tag.time.ns() % period.ns());
  return past == Duration{} && tag.microstep == 0 ? tag.time : tag.time - past + period;
}

}  // namespace simweft::formal
