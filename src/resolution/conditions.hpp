#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "plan.hpp"
#include "simweft/adapter/pacer.hpp"
#include "states.hpp"

namespace simweft::resolution {

/// Entities by where they are, in square cells as wide as the longest distance that is asked about.
class Grid {
 public:
  using Point = std::array<double, 3>;

  explicit Grid(double cell_width = 1) : cell_width_(cell_width) {}

  const std::optional<Point>& place(Entity entity) {
    if (entity >= places_.size()) places_.resize(entity + 1);
    return places_[entity];
  }
  /// Without a place, the entity leaves the grid.
  void move(Entity entity, const std::optional<Point>& to);

  std::uint64_t cell(const Point& point) const;
  /// Calls `visit` for the entities in a cell and the eight around it, until it returns true.
  template <class Visit>
  bool any_around(std::uint64_t cell, Visit visit) const {
    constexpr std::uint64_t row = std::uint64_t{1} << 32;
    for (const std::uint64_t middle : {cell, cell - row, cell + row}) {
      for (const std::uint64_t key : {middle, middle - 1, middle + 1}) {
        const auto found = cells_.find(key);
        if (found != cells_.end() && std::ranges::any_of(found->second, visit)) return true;
      }
    }
    return false;
  }

 private:
  double cell_width_;
  std::vector<std::optional<Point>> places_;
  /// Each entity's position in its cell.
  std::unordered_map<Entity, std::size_t> slots_;
  std::unordered_map<std::uint64_t, std::vector<Entity>> cells_;
};

/// Watches the data for one trigger's condition. It looks only at entities that changed, and at those near
/// which something did. It never reads an entity's resolution, so one switch cannot set off another.
class Condition {
 public:
  /// The condition has begun or ended for an entity.
  struct Edge {
    Entity entity;
    bool met;
  };

  Condition(Trigger& trigger, const Plan& plan, States& states);

  /// Notes that the state of `entity` has changed.
  void notice(Entity entity);
  /// Appends the edges at `now`.
  void evaluate(Time now, std::vector<Edge>& edges);
  /// When a dwell runs out.
  Time next() const { return state_.endings.next(); }

  Value save() const;
  /// The states must be restored first.
  void restore(const Value& state);

 private:
  struct State {
    std::vector<bool> met;
    formal::Pacer endings;
    SIMWEFT_FIELDS(met, endings)
  };

  void track();
  std::optional<Grid::Point> locate(Entity entity);
  bool is_close(Entity watched, const Grid::Point& other);
  bool is_near_others(Entity watched);
  std::vector<bool> follow_chain();
  bool holds(std::optional<StateExpression>& condition, Entity entity, bool otherwise);

  Trigger& trigger_;
  const Plan& plan_;
  States& states_;
  State state_;
  /// What has changed in this step, perhaps with repeats.
  std::vector<Entity> changed_;
  std::vector<Entity> changed_others_;
  Grid watched_;
  Grid others_;
};

}  // namespace simweft::resolution
