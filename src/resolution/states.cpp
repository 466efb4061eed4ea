#include "states.hpp"

#include <algorithm>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::resolution {

States::States(Hierarchy& hierarchy, Rules rules, std::vector<Value> initial)
    : hierarchy_(hierarchy), rules_(std::move(rules)), state_{std::move(initial)} {
  state_.marks.resize(hierarchy.size(), behind);
  state_.leaves.resize(hierarchy.size());
  state_.memories.resize(hierarchy.size());
  for (auto entity = static_cast<Entity>(hierarchy.size()); entity-- > 0;) {
    if (hierarchy.is_leaf(entity)) {
      state_.marks[entity] = 0;
      state_.leaves[entity] = 1;
      rules_.compute(row(entity));
    }
    if (const Entity whole = hierarchy.parent(entity); whole != no_entity)
      state_.leaves[whole] += state_.leaves[entity];
  }
}

std::span<const Value> States::get(Entity entity) {
  bring_down(hierarchy_.parent(entity), Purpose::read);
  refresh(entity);
  return row(entity);
}

void States::set(Entity entity, std::span<const Field> given) {
  bring_down(hierarchy_.parent(entity), Purpose::write);
  refresh(entity);
  begin_change(entity);
  const std::span<Value> state = row(entity);
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (!given[i].value.is_none()) state[i] = given[i].value;
  }
  end_change(entity);
  mark_wholes(entity);
}

Entity States::add(const Value& id, Entity parent, std::span<const Value> state) {
  bring_down(parent, Purpose::write);
  const Entity entity = hierarchy_.add(id, parent, hierarchy_.levels() - 1);
  state_.values.insert(state_.values.end(), state.begin(), state.end());
  state_.marks.push_back(0);
  state_.leaves.push_back(0);
  state_.memories.emplace_back();
  for (Entity each = entity; each != no_entity; each = hierarchy_.parent(each)) ++state_.leaves[each];
  end_change(entity);
  mark_wholes(entity);
  return entity;
}

void States::remove(Entity entity) {
  const std::uint32_t lost = state_.leaves[entity];
  while (hierarchy_.parent(entity) != no_entity && state_.leaves[hierarchy_.parent(entity)] == lost) {
    entity = hierarchy_.parent(entity);
  }
  // What is removed keeps its last state.
  hierarchy_.descend(entity, [&](Entity each) {
    bring_down(hierarchy_.is_leaf(each) ? hierarchy_.parent(each) : each, Purpose::write);
    refresh(each);
    return !is_removed(each);
  });
  hierarchy_.descend(entity, [&](Entity each) { return std::exchange(state_.leaves[each], 0) > 0; });
  for (Entity whole = hierarchy_.parent(entity); whole != no_entity; whole = hierarchy_.parent(whole)) {
    state_.leaves[whole] -= lost;
  }
  mark_wholes(entity);
}

/// Makes the parts of `whole` current. Before one of them is written, they also stop following it.
void States::bring_down(Entity whole, Purpose purpose) {
  if (whole == no_entity || leaders_ == 0) return;
  bring_down(hierarchy_.parent(whole), purpose);
  std::uint8_t& marks = state_.marks[whole];
  if ((marks & unspread) != 0) spread(whole);
  if (purpose == Purpose::write && (marks & leads) != 0) {
    marks &= ~leads;
    --leaders_;
    state_.memories[whole].clear();
  }
}

void States::spread(Entity whole) {
  state_.marks[whole] &= ~unspread;
  blocks_.erase(whole);
  std::vector<Entity> parts = hierarchy_.parts(whole);
  std::erase_if(parts, [&](Entity part) { return is_removed(part); });
  std::vector<double> leaves(parts.size());
  std::ranges::transform(parts, leaves.begin(), [&](Entity part) { return state_.leaves[part]; });

  const std::size_t width = rules_.attributes();
  std::vector<Value>& memory = state_.memories[whole];
  if (memory.size() == width) {
    for (const Entity part : parts) std::ranges::copy(row(part), std::back_inserter(memory));
  }
  std::vector<Value> states(memory.begin() + static_cast<std::ptrdiff_t>(width), memory.end());
  rules_.disaggregate(std::span(memory).first(width), row(whole), states, leaves);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::span<const Value> state = std::span(states).subspan(i * width, width);
    if (std::ranges::equal(state, row(parts[i]))) continue;
    begin_change(parts[i]);
    std::ranges::copy(state, row(parts[i]).begin());
    end_change(parts[i]);
  }
}

void States::begin_change(Entity entity) {
  if (hierarchy_.is_leaf(entity)) return;
  if ((state_.marks[entity] & leads) == 0) {
    state_.memories[entity].assign(row(entity).begin(), row(entity).end());
    ++leaders_;
  }
  state_.marks[entity] |= leads | unspread;
}

void States::end_change(Entity entity) {
  if (hierarchy_.is_leaf(entity) || !rules_.computes_from_parts()) return rules_.compute(row(entity));
  spread(entity);
  rules_.compute(row(entity), tally(entity));
}

void States::mark_wholes(Entity entity) {
  for (Entity whole = hierarchy_.parent(entity); whole != no_entity;
       whole = hierarchy_.parent(entity = whole)) {
    if (const auto wide = hierarchy_.part_count(whole) > block_size ? blocks_.find(whole) : blocks_.end();
        wide != blocks_.end()) {
      std::size_t block = hierarchy_.position(entity);
      for (Tier& tier : wide->second) {
        block /= block_size;
        if (block < tier.current.size()) tier.current[block] = false;
      }
    }
    // A whole that is behind has told those above it already.
    if ((state_.marks[whole] & behind) != 0) return;
    state_.marks[whole] |= behind;
  }
}

void States::refresh(Entity whole) {
  if ((state_.marks[whole] & behind) == 0) return;
  const std::vector<double> sums = tally(whole);
  rules_.aggregate(sums, row(hierarchy_.parts(whole)[Rules::first_part(sums)]), row(whole));
  state_.marks[whole] &= ~behind;
}

std::vector<double> States::tally(Entity whole) {
  std::vector<double> sums(rules_.tally_size());
  std::size_t blocks = hierarchy_.parts(whole).size();
  if (blocks <= block_size) {
    tally_parts(whole, 0, sums);
    return sums;
  }
  std::vector<Tier>& tiers = blocks_[whole];
  std::size_t tier = 0;
  for (; blocks > 1; ++tier) {
    blocks = (blocks + block_size - 1) / block_size;
    if (tier == tiers.size()) tiers.emplace_back();
    tiers[tier].current.resize(blocks);
    tiers[tier].tallies.resize(blocks * sums.size());
  }
  std::ranges::copy(tally_block(whole, tiers, tier - 1, 0), sums.begin());
  return sums;
}

void States::tally_parts(Entity whole, std::size_t block, std::span<double> tally) {
  rules_.clear(tally);
  const std::vector<Entity>& parts = hierarchy_.parts(whole);
  for (std::size_t i = block * block_size; i < std::min(parts.size(), (block + 1) * block_size); ++i) {
    if (is_removed(parts[i])) continue;
    refresh(parts[i]);
    rules_.count(tally, row(parts[i]), state_.leaves[parts[i]], static_cast<double>(i));
  }
}

std::span<const double> States::tally_block(Entity whole, std::vector<Tier>& tiers, std::size_t tier,
                                            std::size_t block) {
  const std::span<double> tally =
      std::span(tiers[tier].tallies).subspan(block * rules_.tally_size(), rules_.tally_size());
  if (tiers[tier].current[block]) return tally;
  if (tier == 0) {
    tally_parts(whole, block, tally);
  } else {
    rules_.clear(tally);
    const std::size_t end = std::min(tiers[tier - 1].current.size(), (block + 1) * block_size);
    for (std::size_t i = block * block_size; i < end; ++i)
      rules_.merge(tally, tally_block(whole, tiers, tier - 1, i));
  }
  tiers[tier].current[block] = true;
  return tally;
}

Value States::save() const { return to_value(state_); }

bool States::is_sound(Entity entity) const {
  const std::uint8_t marks = state_.marks[entity];
  if (hierarchy_.is_leaf(entity)) return marks == 0 && state_.leaves[entity] <= 1;
  std::size_t leaves = 0;
  std::size_t parts = 0;
  for (const Entity part : hierarchy_.parts(entity)) {
    leaves += state_.leaves[part];
    parts += is_removed(part) ? 0 : 1;
  }
  const std::size_t width = rules_.attributes();
  const std::size_t remembered = state_.memories[entity].size();
  return leaves == state_.leaves[entity] && (parts > 0 || marks == 0) &&
         ((marks & (leads | unspread)) == 0 || remembered == width || remembered == (1 + parts) * width);
}

void States::restore(const Value& state) {
  assign(state_, state);
  const std::size_t size = hierarchy_.size();
  bool fits = state_.values.size() == size * rules_.attributes() && state_.marks.size() == size &&
              state_.leaves.size() == size && state_.memories.size() == size;
  for (Entity entity = 0; fits && entity < size; ++entity) fits = is_sound(entity);
  check_saved(fits, "the entities' states");
  blocks_.clear();
  leaders_ = std::ranges::count_if(state_.marks, [](std::uint8_t marks) { return (marks & leads) != 0; });
}

}  // namespace simweft::resolution
