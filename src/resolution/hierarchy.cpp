#include "hierarchy.hpp"

#include <algorithm>
#include <utility>

#include "simweft/adapter/formal.hpp"
#include "simweft/core/pattern.hpp"

namespace simweft::resolution {
namespace {

std::vector<std::string> texts_of(const std::vector<Value>& values) {
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), &Value::text);
  return texts;
}

}  // namespace

Entity Hierarchy::add(Value id, Entity parent, Level level) {
  const auto entity = static_cast<Entity>(size());
  parts_.emplace_back();
  std::vector<Entity>& siblings = parent == no_entity ? roots_ : parts_[parent];
  nodes_.push_back({parent, static_cast<std::uint32_t>(siblings.size()), level});
  siblings.push_back(entity);
  if (parent != no_entity) nodes_[parent].leaf = false;
  const std::string& text = ids_.emplace_back(std::move(id)).text();
  if (2 * size() > numbers_.size()) {
    for (Slot& slot : std::exchange(numbers_, std::vector<Slot>(2 * numbers_.size()))) {
      if (slot.entity == no_entity) continue;
      const std::size_t place = slot_of(slot.id);
      numbers_[place] = std::move(slot);
    }
  }
  numbers_[slot_of(text)] = {text, entity};
  return entity;
}

void Hierarchy::refuse_unknown(const std::string& id) const {
  throw Error("there is no entity " + in_quotes(id), suggest(id, texts_of(ids_), "entities"));
}

std::vector<Entity> Hierarchy::matching(const std::string& pattern) const {
  if (const Entity entity = find(pattern); entity != no_entity) return {entity};
  std::vector<Entity> found;
  const auto fits = [&](Entity entity) { return matches(pattern, id(entity).text()); };
  for (const Entity root : roots_)
    for_each_topmost(root, fits, [&](Entity entity) { found.push_back(entity); });
  return found;
}

Level Hierarchy::level_named(const std::string& name) const {
  const auto found = std::ranges::find(levels_, name, &Value::text);
  if (found != levels_.end()) return static_cast<Level>(found - levels_.begin());
  throw Error("unknown level " + in_quotes(name), suggest(name, texts_of(levels_), "levels"));
}

Entity Hierarchy::lift(Entity entity, Level level) const {
  while (parent(entity) != no_entity && this->level(parent(entity)) >= level) entity = parent(entity);
  return entity;
}

bool Hierarchy::contains(Entity whole, Entity part) const {
  while (part != no_entity && part > whole) part = parent(part);
  return part == whole;
}

Selection::Selection(const Hierarchy& hierarchy, std::vector<std::string> patterns,
                     std::optional<Level> level)
    : patterns_(std::move(patterns)), level_(level) {
  for (const std::string& pattern : patterns_) {
    if (hierarchy.matching(pattern).empty()) hierarchy.refuse_unknown(pattern);
  }
  grow(hierarchy);
}

void Selection::grow(const Hierarchy& hierarchy) {
  for (auto entity = static_cast<Entity>(heads_.size()); entity < hierarchy.size(); ++entity) {
    const Entity parent = hierarchy.parent(entity);
    fits_.push_back(patterns_.empty() || (parent != no_entity && fits_[parent]) ||
                    formal::matches_any(patterns_, hierarchy.id(entity).text()));
    if (parent != no_entity && covers(parent)) {
      heads_.push_back(heads_[parent]);
    } else if (fits_.back() && (!level_ || hierarchy.stands_at(entity, *level_))) {
      heads_.push_back(entity);
      members_.push_back(entity);
      for (Entity whole = parent; whole != no_entity; whole = hierarchy.parent(whole)) heads_[whole] = above;
    } else {
      heads_.push_back(outside);
    }
  }
}

}  // namespace simweft::resolution
