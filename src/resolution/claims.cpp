#include "claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::resolution {

std::pair<Level, Duration> Claims::Leaf::wanted() const {
  Wish held;
  for (const Hold& hold : holds) {
    held.level = std::max(held.level, hold.wish.level);
    if (hold.wish.period) held.period = std::min(held.period.value_or(never), *hold.wish.period);
  }
  return {held.level.value_or(level), held.period.value_or(period)};
}

Claims::Claims(const Plan& plan) : plan_(plan), leaves_(plan.hierarchy.size(), {plan.level, plan.period}) {
  count_all();
}

void Claims::count(Entity leaf, int change) {
  const Level level = leaves_[leaf].wanted().first;
  for (Entity entity = leaf; entity != no_entity; entity = plan_.hierarchy.parent(entity)) {
    counts_[std::size_t{entity} * plan_.hierarchy.levels() + level] += change;
  }
}

void Claims::count_all() {
  counts_.assign(leaves_.size() * plan_.hierarchy.levels(), 0);
  for (Entity entity = 0; entity < leaves_.size(); ++entity) {
    if (plan_.hierarchy.is_leaf(entity)) count(entity, 1);
  }
}

Level Claims::level(Entity entity) const {
  Level level = plan_.hierarchy.levels() - 1;
  while (counts_[std::size_t{entity} * plan_.hierarchy.levels() + level] == 0) --level;
  return level;
}

Duration Claims::period(Entity entity) const {
  Duration shortest = never;
  plan_.hierarchy.for_each_leaf(
      entity, [&](Entity leaf) { shortest = std::min(shortest, leaves_[leaf].wanted().second); });
  return shortest;
}

void Claims::check_orders(Entity scope, const Wish& wish) const {
  if (ordered_.empty()) return;
  plan_.hierarchy.for_each_leaf(scope, [&](Entity leaf) {
    const auto found = ordered_.find(leaf);
    if (found == ordered_.end()) return;
    const auto& [level_by, period_by] = found->second;
    const bool other_level = level_by && wish.level && wish.level != leaves_[leaf].level;
    const bool other_period = period_by && wish.period && wish.period != leaves_[leaf].period;
    if (!other_level && !other_period) return;
    throw Error(fmt::format("{} asked for another {} at the same tag", other_level ? *level_by : *period_by,
                            other_level ? "level" : "period"));
  });
}

void Claims::check_holds(Entity scope, const Wish& wish) const {
  plan_.hierarchy.for_each_leaf(scope, [&](Entity leaf) {
    for (const Hold& hold : leaves_[leaf].holds) {
      const bool coarser = wish.level && wish.level < hold.wish.level;
      const bool slower = hold.wish.period && wish.period > hold.wish.period;
      if (!coarser && !slower) continue;
      throw Error(fmt::format("{} holds {} at a {}", plan_.triggers[hold.trigger].name,
                              in_quotes(plan_.hierarchy.id(hold.watched).text()),
                              coarser ? "finer level" : "shorter period"));
    }
  });
}

template <class Edit>
bool Claims::edit(Entity scope, Edit edit) {
  bool changed = false;
  plan_.hierarchy.for_each_leaf(scope, [&](Entity leaf) {
    const auto before = leaves_[leaf].wanted();
    count(leaf, -1);
    edit(leaf, leaves_[leaf]);
    count(leaf, 1);
    changed = changed || leaves_[leaf].wanted() != before;
  });
  return changed;
}

bool Claims::order(Entity scope, const Wish& wish, const std::string& by) {
  return edit(scope, [&](Entity entity, Leaf& leaf) {
    leaf.level = wish.level.value_or(leaf.level);
    leaf.period = wish.period.value_or(leaf.period);
    for (Hold& hold : leaf.holds) {
      if (wish.level && hold.wish.level != wish.level) hold.wish.level.reset();
      if (wish.period && hold.wish.period != wish.period) hold.wish.period.reset();
    }
    Ordered& ordered = ordered_[entity];
    if (wish.level && !ordered.level) ordered.level = by;
    if (wish.period && !ordered.period) ordered.period = by;
  });
}

bool Claims::hold(const Hold& hold) {
  return edit(hold.scope, [&](Entity, Leaf& leaf) { leaf.holds.push_back(hold); });
}

bool Claims::release(const Hold& hold) {
  return edit(hold.scope, [&](Entity, Leaf& leaf) {
    std::erase_if(leaf.holds, [&](const Hold& each) {
      return each.trigger == hold.trigger && each.watched == hold.watched;
    });
  });
}

void Claims::add(Entity leaf) {
  const Hierarchy& hierarchy = plan_.hierarchy;
  Entity model = hierarchy.parent(leaf);
  while (!hierarchy.is_leaf(model)) model = hierarchy.parts(model).front();
  leaves_.push_back(leaves_[model]);
  std::erase_if(leaves_.back().holds,
                [&](const Hold& hold) { return !hierarchy.contains(hold.scope, leaf); });
  counts_.resize(leaves_.size() * hierarchy.levels());
  count(leaf, 1);
}

Value Claims::save() const { return to_value(leaves_); }

void Claims::restore(const Value& state) {
  assign(leaves_, state);
  const Hierarchy& hierarchy = plan_.hierarchy;
  const auto is_possible = [&](const Hold& hold) {
    return hold.trigger < plan_.triggers.size() && std::max(hold.watched, hold.scope) < hierarchy.size() &&
           hold.wish.level.value_or(0) < hierarchy.levels() && hold.wish.period.value_or(never) >= Duration{};
  };
  const auto fits = [&](const Leaf& leaf) {
    return leaf.level < hierarchy.levels() && leaf.period >= Duration{} &&
           std::ranges::all_of(leaf.holds, is_possible);
  };
  check_saved(leaves_.size() == hierarchy.size() && std::ranges::all_of(leaves_, fits),
              "the resolutions that are wanted");
  count_all();
}

}  // namespace simweft::resolution
