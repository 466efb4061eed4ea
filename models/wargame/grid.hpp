#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "mail.hpp"

namespace simweft::wargame {

/// Finds units by place. Square cells are hashed into buckets, so the map needs no bounds.
class Grid {
 public:
  Grid() = default;
  Grid(UnitIndex units, double cell) : cell_(cell), buckets_(std::bit_ceil(units)) {}

  void insert(UnitIndex unit, Point at) { buckets_[bucket_of(at)].push_back({unit, at}); }
  /// `at` and `from` are where the unit was last put.
  void erase(UnitIndex unit, Point at) {
    std::erase_if(buckets_[bucket_of(at)], [&](const Entry& entry) { return entry.unit == unit; });
  }
  void move(UnitIndex unit, Point from, Point to) {
    if (const std::size_t bucket = bucket_of(from); bucket == bucket_of(to)) {
      std::ranges::find(buckets_[bucket], unit, &Entry::unit)->at = to;
    } else {
      erase(unit, from);
      insert(unit, to);
    }
  }

  /// Calls `visit(contact)` once for each unit within `range` of `centre`, in no promised order.
  template <class Visit>
  void search(Point centre, double range, Visit visit) const {
    const auto scan = [&](const std::vector<Entry>& bucket, auto belongs) {
      for (const Entry& entry : bucket) {
        const double dx = entry.at.x - centre.x;
        const double dy = entry.at.y - centre.y;
        if (dx * dx + dy * dy <= range * range && belongs(entry.at))
          visit(Contact{entry.unit, entry.at, distance(entry.at, centre)});
      }
    };
    const std::int64_t west = line(centre.x - range), east = line(centre.x + range);
    const std::int64_t south = line(centre.y - range), north = line(centre.y + range);
    if (std::cmp_greater((east - west + 1) * (north - south + 1), buckets_.size())) {
      for (const std::vector<Entry>& bucket : buckets_) scan(bucket, [](Point) { return true; });
      return;
    }
    for (std::int64_t column = west; column <= east; ++column) {
      for (std::int64_t row = south; row <= north; ++row)
        scan(buckets_[bucket_of(column, row)],
             [&](Point at) { return line(at.x) == column && line(at.y) == row; });
    }
  }

 private:
  struct Entry {
    UnitIndex unit = nobody;
    Point at;
    SIMWEFT_FIELDS(unit, at)
  };

  std::int64_t line(double coordinate) const {
    return static_cast<std::int64_t>(std::floor(coordinate / cell_));
  }
  std::size_t bucket_of(Point at) const { return bucket_of(line(at.x), line(at.y)); }
  std::size_t bucket_of(std::int64_t column, std::int64_t row) const {
    const std::uint64_t hash = static_cast<std::uint64_t>(column) * 0x9e3779b97f4a7c15 +
                               static_cast<std::uint64_t>(row) * 0xc2b2ae3d27d4eb4f;
    return (hash >> 32) & (buckets_.size() - 1);
  }

  double cell_ = 1;
  std::vector<std::vector<Entry>> buckets_;

 public:
  SIMWEFT_FIELDS(cell_, buckets_)
};

}  // namespace simweft::wargame
