#include "conditions.hpp"

#include <algorithm>
#include <cmath>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::resolution {

std::uint64_t Grid::cell(const Point& point) const {
  const auto index = [&](double coordinate) {
    constexpr double reach = 1 << 30;
    return static_cast<std::uint64_t>(std::clamp(std::floor(coordinate / cell_width_), -reach, reach) +
                                      2 * reach);
  };
  return index(point[0]) << 32 | index(point[1]);
}

void Grid::move(Entity entity, const std::optional<Point>& to) {
  const std::optional<Point> from = place(entity);
  places_[entity] = to;
  if (from && to && cell(*from) == cell(*to)) return;
  if (from) {
    std::vector<Entity>& old = cells_[cell(*from)];
    const std::size_t slot = slots_[entity];
    slots_[old[slot] = old.back()] = slot;
    old.pop_back();
    if (old.empty()) cells_.erase(cell(*from));
  }
  if (to) {
    std::vector<Entity>& fresh = cells_[cell(*to)];
    slots_[entity] = fresh.size();
    fresh.push_back(entity);
  }
}

Condition::Condition(Trigger& trigger, const Plan& plan, States& states)
    : trigger_(trigger),
      plan_(plan),
      states_(states),
      watched_(trigger.near ? trigger.near->beyond : 1),
      others_(watched_) {}

void Condition::notice(Entity entity) {
  const auto into = [](std::vector<Entity>& list) {
    return [&list](Entity member) {
      if (list.empty() || list.back() != member) list.push_back(member);
    };
  };
  trigger_.entities.for_each_overlapping(plan_.hierarchy, entity, into(changed_));
  if (trigger_.near)
    trigger_.near->others.for_each_overlapping(plan_.hierarchy, entity, into(changed_others_));
}

bool Condition::holds(std::optional<StateExpression>& condition, Entity entity, bool otherwise) {
  return condition ? (*condition)(states_.get(entity)) != 0 : otherwise;
}

std::optional<Grid::Point> Condition::locate(Entity entity) {
  if (states_.is_removed(entity)) return std::nullopt;
  const std::span<const Value> state = states_.get(entity);
  Grid::Point point{};
  for (std::size_t axis = 0; axis < plan_.position.size(); ++axis)
    point.at(axis) = state[plan_.position[axis]].number();
  return std::isfinite(point[0] + point[1] + point[2]) ? std::optional(point) : std::nullopt;
}

/// Brings the grids up to date, and counts as changed whatever another entity has come near or left.
void Condition::track() {
  sort_and_drop_repeats(changed_);
  sort_and_drop_repeats(changed_others_);
  for (const Entity entity : changed_) watched_.move(entity, locate(entity));
  std::vector<std::uint64_t> cells;
  for (const Entity entity : changed_others_) {
    const auto from = others_.place(entity);
    const auto to = holds(trigger_.near->where, entity, true) ? locate(entity) : std::nullopt;
    if (from == to) continue;
    others_.move(entity, to);
    for (const auto& place : {from, to}) {
      if (place) cells.push_back(others_.cell(*place));
    }
  }
  changed_others_.clear();
  sort_and_drop_repeats(cells);
  for (const std::uint64_t cell : cells) {
    watched_.any_around(cell, [&](Entity entity) {
      changed_.push_back(entity);
      return false;
    });
  }
}

/// Once the condition is met, the wider ring counts.
bool Condition::is_close(Entity watched, const Grid::Point& other) {
  const Grid::Point& own = *watched_.place(watched);
  const double limit = state_.met[watched] ? trigger_.near->beyond : trigger_.near->within;
  double square = 0;
  for (std::size_t axis = 0; axis < own.size(); ++axis)
    square += (own[axis] - other[axis]) * (own[axis] - other[axis]);
  return square <= limit * limit;
}

bool Condition::is_near_others(Entity watched) {
  const std::optional<Grid::Point> place = watched_.place(watched);
  return place && others_.any_around(others_.cell(*place), [&](Entity other) {
    return is_close(watched, *others_.place(other)) && !plan_.hierarchy.contains(watched, other) &&
           !plan_.hierarchy.contains(other, watched);
  });
}

/// A chain is followed afresh from where it starts, so that two of its links cannot hold each other for ever.
std::vector<bool> Condition::follow_chain() {
  std::vector<bool> near(state_.met.size());
  std::vector<Entity> links;
  const auto reach = [&](Entity entity) {
    near[entity] = true;
    if (holds(trigger_.when, entity, true)) links.push_back(entity);
  };
  for (const Entity entity : changed_ = trigger_.entities.members()) {
    if (is_near_others(entity)) reach(entity);
  }
  while (!links.empty()) {
    const Grid::Point place = *watched_.place(links.back());
    links.pop_back();
    watched_.any_around(watched_.cell(place), [&](Entity entity) {
      if (!near[entity] && is_close(entity, place)) reach(entity);
      return false;
    });
  }
  return near;
}

void Condition::evaluate(Time now, std::vector<Edge>& edges) {
  state_.met.resize(plan_.hierarchy.size());
  if (trigger_.near) track();
  const std::vector<bool> chain =
      trigger_.near && trigger_.near->chain && !changed_.empty() ? follow_chain() : std::vector<bool>{};
  sort_and_drop_repeats(changed_);
  for (const Entity entity : changed_) {
    const bool removed = states_.is_removed(entity);
    const bool near = !trigger_.near || (chain.empty() ? is_near_others(entity) : chain[entity]);
    const bool begins = near && !removed && holds(trigger_.when, entity, true);
    if (!state_.met[entity]) {
      if (begins) edges.push_back({entity, state_.met[entity] = true});
    } else if (!begins && (removed || !near || holds(trigger_.release, entity, false))) {
      state_.endings.mark(entity, now + trigger_.dwell);
    } else {
      state_.endings.cancel(entity);
    }
  }
  changed_.clear();
  for (const Entity entity : state_.endings.take(now)) edges.push_back({entity, state_.met[entity] = false});
}

Value Condition::save() const { return to_value(state_); }

void Condition::restore(const Value& state) {
  assign(state_, state);
  const std::size_t size = plan_.hierarchy.size();
  check_saved(state_.met.size() <= size && state_.endings.is_sound(size), "the condition " + trigger_.name);
  // Before the first step the grids are empty, and that step has yet to notice everything.
  if (!trigger_.near || state_.met.empty()) return;
  for (const Entity root : plan_.hierarchy.roots()) notice(root);
  track();
  changed_.clear();
}

}  // namespace simweft::resolution
