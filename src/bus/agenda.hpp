#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "simweft/bus/wiring.hpp"

namespace simweft::bus {

/// Stations by a tag of theirs, and then by name: a binary heap that knows where each station sits.
class Agenda {
 public:
  explicit Agenda(StationId stations) : places_(stations, absent) {}

  bool empty() const { return items_.empty(); }
  /// The least tag, or never_tag.
  Tag first() const { return items_.empty() ? never_tag : items_.front().tag; }

  void clear() {
    for (const Item& item : items_) places_[item.station] = absent;
    items_.clear();
  }

  /// Takes out the first station.
  StationId pop() {
    const StationId station = items_.front().station;
    remove(station);
    return station;
  }

  /// Enters the station at `tag`, unless it is there at an earlier one or `tag` is never_tag.
  void offer(StationId station, Tag tag) {
    std::uint32_t place = places_[station];
    if (place == absent) {
      if (tag.time.is_never()) return;
      place = static_cast<std::uint32_t>(items_.size());
      items_.emplace_back();
    } else if (items_[place].tag <= tag) {
      return;
    }
    rise(place, {tag, station});
  }

  void remove(StationId station) {
    std::uint32_t place = std::exchange(places_[station], absent);
    if (place == absent) return;
    const Item last = items_.back();
    items_.pop_back();
    if (place == items_.size()) return;
    // The hole sinks to a leaf before the last item fills it, which saves a comparison on each level.
    for (std::uint32_t child = 2 * place + 1; child < items_.size(); child = 2 * place + 1) {
      if (child + 1 < items_.size()) child += items_[child + 1].precedes(items_[child]) ? 1 : 0;
      put(place, items_[child]);
      place = child;
    }
    rise(place, last);
  }

 private:
  static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

  struct Item {
    Tag tag;
    StationId station = 0;

    bool precedes(const Item& other) const {
      return tag != other.tag ? tag < other.tag : station < other.station;
    }
  };

  void put(std::uint32_t place, const Item& item) {
    items_[place] = item;
    places_[item.station] = place;
  }

  void rise(std::uint32_t place, const Item& item) {
    for (; place > 0 && item.precedes(items_[(place - 1) / 2]); place = (place - 1) / 2) {
      put(place, items_[(place - 1) / 2]);
    }
    put(place, item);
  }

  std::vector<Item> items_;
  std::vector<std::uint32_t> places_;
};

}  // namespace simweft::bus
