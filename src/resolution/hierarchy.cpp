#include "hierarchy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "simweft/adapter/formal.hpp"
#include "simweft/core/pattern.hpp"

namespace simweft::resolution {
namespace {

/// The bytes of a key, but for one that holds the size.
constexpr std::size_t longest_short_id = 11;

template <class Word>
Word word_at(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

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
  if (parent != no_entity) ++nodes_[parent].parts;
  ids_.push_back(std::move(id));
  if (2 * size() > numbers_.size()) {
    numbers_.assign(2 * numbers_.size(), {});
    for (Entity earlier = 0; earlier < entity; ++earlier) index(earlier);
  }
  index(entity);
  return entity;
}

void Hierarchy::index(Entity entity) {
  const std::string& text = id(entity).text();
  const Key key = key_of(text);
  numbers_[slot_of(text, key)] = {key.word, key.rest, entity};
}

Hierarchy::Key Hierarchy::key_of(std::string_view id) {
  const std::size_t size = id.size();
  if (size > longest_short_id) return {std::hash<std::string_view>{}(id), 0xff};
  // With the size, pieces that overlap tell an id as well as those that do not.
  Key key{0, static_cast<std::uint32_t>(size)};
  if (size >= 8) {
    key.word = word_at<std::uint64_t>(&id.front());
    key.rest |= word_at<std::uint32_t>(&id[size - 4]) & ~0xffU;
  } else if (size >= 4) {
    key.word = word_at<std::uint32_t>(&id.front()) | std::uint64_t{word_at<std::uint32_t>(&id[size - 4])}
                                                         << 32;
  } else if (size > 0) {
    for (const std::size_t i : {std::size_t{0}, size / 2, size - 1})
      key.word = key.word << 8 | static_cast<unsigned char>(id[i]);
  }
  return key;
}

std::size_t Hierarchy::first_slot(Key key) const {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  const std::uint64_t mixed = key.word * golden + key.rest;
  return (mixed ^ mixed >> 32) * golden >> (64 - std::countr_zero(numbers_.size()));
}

std::size_t Hierarchy::slot_of(std::string_view id, Key key) const {
  for (std::size_t place = first_slot(key);; place = (place + 1) & (numbers_.size() - 1)) {
    const auto& [word, rest, entity] = numbers_[place];
    if (entity == no_entity) return place;
    if (word == key.word && rest == key.rest && (id.size() <= longest_short_id || id == ids_[entity].text()))
      return place;
  }
}

void Hierarchy::find_all(std::span<const std::string_view> ids, std::span<Entity> found) const {
  std::array<Key, batch_size> keys;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    keys.at(i) = key_of(ids[i]);
    __builtin_prefetch(&numbers_[first_slot(keys[i])]);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) found[i] = numbers_[slot_of(ids[i], keys[i])].entity;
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
