#include "locator.hpp"

#include <algorithm>
#include <cmath>
#include <nanoflann.hpp>
#include <numbers>
#include <numeric>

#include "touching.hpp"

namespace simweft::network {
namespace {

/// Keeps rounding from losing a component at exactly the distance.
constexpr double rounding_allowance = 1 + 1e-9;
constexpr double unbounded = std::numeric_limits<double>::max();

double squared_distance(const Locator::Spot& a, const Locator::Spot& b) {
  double sum = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) sum += (a.at[axis] - b.at[axis]) * (a.at[axis] - b.at[axis]);
  return sum;
}

/// Orders spots along a Z curve, so that building and searching the tree stay within the cache.
void sort_by_place(std::vector<Locator::Spot>& spots) {
  constexpr int bits = 6;
  constexpr std::size_t side = 1 << bits;
  if (spots.size() < side * side) return;
  std::array<double, 2> low{unbounded, unbounded};
  std::array<double, 2> high{-unbounded, -unbounded};
  for (const Locator::Spot& spot : spots) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      low[axis] = std::min(low[axis], spot.at[axis]);
      high[axis] = std::max(high[axis], spot.at[axis]);
    }
  }
  const auto cell = [&](const Locator::Spot& spot) {
    std::size_t code = 0;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      if (high[axis] == low[axis]) continue;
      const auto step =
          static_cast<std::size_t>((spot.at[axis] - low[axis]) / (high[axis] - low[axis]) * (side - 0.5));
      for (int bit = 0; bit < bits; ++bit)
        code |= (step >> bit & 1) << (2 * static_cast<std::size_t>(bit) + axis);
    }
    return code;
  };
  std::vector<std::size_t> starts(side * side + 1);
  for (const Locator::Spot& spot : spots) ++starts[cell(spot) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Locator::Spot> sorted(spots.size());
  for (const Locator::Spot& spot : spots) sorted[starts[cell(spot)]++] = spot;
  spots = std::move(sorted);
}

struct WithinResults {
  double bound() const { return limit; }
  void take(double squared, Slot slot) const {
    if (squared <= limit) found.push_back(slot);
  }

  double limit;
  std::vector<Slot>& found;
};

struct NearestResults {
  struct Candidate {
    double squared;
    std::uint64_t serial;
    Slot slot;
    friend bool operator<(const Candidate& a, const Candidate& b) {
      return std::tie(a.squared, a.serial) < std::tie(b.squared, b.serial);
    }
  };

  double bound() const { return best.size() < count ? unbounded / 2 : best.front().squared; }
  void take(double squared, Slot slot) {
    if (squared > bound()) return;
    best.push_back({squared, world.identities[slot].serial, slot});
    std::push_heap(best.begin(), best.end());
    if (best.size() <= count) return;
    std::pop_heap(best.begin(), best.end());
    best.pop_back();
  }

  const World& world;
  std::size_t count;
  std::vector<Candidate> best;
};

/// A result set as nanoflann wants it. The tree passes only what is strictly nearer than worstDist().
template <class Results, class Take>
struct TreeResults {
  using DistanceType = double;

  // NOLINTBEGIN(readability-identifier-naming)
  double worstDist() const {
    return results.bound() * rounding_allowance + std::numeric_limits<double>::min();
  }
  bool addPoint(double /*squared*/, std::uint32_t position) const {
    take(position);
    return true;
  }
  // NOLINTEND(readability-identifier-naming)
  bool full() const { return true; }
  void sort() const {}

  const Results& results;
  Take take;
};

}  // namespace

struct Locator::Index {
  struct Cloud {
    std::size_t kdtree_get_point_count() const { return spots.size(); }
    double kdtree_get_pt(std::size_t position, std::size_t axis) const { return spots[position].at[axis]; }
    template <class Box>
    bool kdtree_get_bbox(Box& /*box*/) const {
      return false;
    }

    std::vector<Spot> spots;
  };

  explicit Index(std::vector<Spot> spots) : cloud{std::move(spots)}, tree(3, cloud, {16}) {}

  Cloud cloud;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3, std::uint32_t>
      tree;
};

Locator::Locator(const World& world, std::vector<std::uint32_t> pools)
    : world_(world), pools_(std::move(pools)) {}
Locator::Locator(Locator&&) noexcept = default;
Locator::~Locator() = default;

void Locator::changed(Slot slot) {
  if (!index_ || std::ranges::count(pools_, world_.places[slot].pool) == 0) return;
  if (slot >= is_stale_.size()) is_stale_.resize(std::size_t{slot} + 1);
  if (is_stale_[slot]) return;
  is_stale_[slot] = true;
  stale_.push_back(slot);
  // Each search looks at all stale ones, which balances against building anew at about this many.
  if (stale_.size() * stale_.size() > 64 * index_->cloud.spots.size()) forget();
}

void Locator::forget() {
  index_.reset();
  is_stale_.clear();
  stale_.clear();
}

Locator::Spot Locator::spot(Slot slot) const {
  const Point point = world_.identities[slot].position;
  if (world_.plan.coordinates == Coordinates::plane) return {{point.x, point.y, 0}, slot};
  const double longitude = point.x * radians_per_degree;
  const double latitude = point.y * radians_per_degree;
  const double ring = earth_radius * std::cos(latitude);
  return {{ring * std::cos(longitude), ring * std::sin(longitude), earth_radius * std::sin(latitude)}, slot};
}

void Locator::build() {
  forget();
  std::size_t count = 0;
  for (const std::uint32_t pool : pools_) count += world_.pools[pool].roll.size();
  std::vector<Spot> all;
  all.reserve(count);
  for (const std::uint32_t pool : pools_) {
    for (const Resident& resident : world_.pools[pool].roll.residents) {
      if (resident.slot != no_slot) all.push_back(spot(resident.slot));
    }
  }
  sort_by_place(all);
  index_ = std::make_unique<Index>(std::move(all));
}

std::span<const Locator::Spot> Locator::spots() {
  if (!index_ || !stale_.empty()) build();
  return index_->cloud.spots;
}

template <class Results>
void Locator::search(const Spot& centre, Results& results) {
  if (!index_) build();
  const auto offer = [&](const Spot& other) {
    if (other.slot != centre.slot) results.take(squared_distance(centre, other), other.slot);
  };
  const auto take = [&](std::uint32_t position) {
    const Spot& other = index_->cloud.spots[position];
    if (other.slot >= is_stale_.size() || !is_stale_[other.slot]) offer(other);
  };
  TreeResults<Results, decltype(take)> adapter{results, take};
  index_->tree.findNeighbors(adapter, centre.at.data(), {});
  for (const Slot slot : stale_) {
    if (world_.identities[slot].serial != 0 && std::ranges::count(pools_, world_.places[slot].pool) > 0)
      offer(spot(slot));
  }
}

void Locator::within(const Spot& centre, double metres, std::vector<Slot>& found) {
  if (world_.plan.coordinates == Coordinates::geographic) {
    metres = 2 * earth_radius * std::sin(std::min(metres / (2 * earth_radius), std::numbers::pi / 2));
  }
  WithinResults results{metres * metres * rounding_allowance, found};
  search(centre, results);
}

void Locator::nearest(const Spot& centre, std::size_t count, std::vector<Slot>& found) {
  NearestResults results{world_, count, {}};
  search(centre, results);
  for (const auto& candidate : results.best) found.push_back(candidate.slot);
}

}  // namespace simweft::network
