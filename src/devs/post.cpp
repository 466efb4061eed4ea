#include "simweft/devs/detail/post.hpp"

#include <algorithm>

#include "fetch.hpp"
#include "routes.hpp"

namespace simweft::detail {

Post::Post(Routes& routes) : routes_(routes) {
  // The first positions stand for a model with no letters.
  while (letters.size() <= Block::awake) letters.push({});
  chunks_.emplace_back(1024);
  use_chunk(0);
}

void Post::use_chunk(std::size_t position) {
  chunk_ = position;
  start_ = free_ = chunks_[position].data();
  limit_ = start_ + chunks_[position].size();
}

void* Post::allocate_in_next_chunk(std::size_t size, std::size_t alignment) {
  constexpr std::size_t largest = 1 << 20;
  if (chunk_ + 1 == chunks_.size()) {
    chunks_.emplace_back(std::max(size + alignment, std::min(2 * chunks_.back().size(), largest)));
  }
  use_chunk(chunk_ + 1);
  return allocate(size, alignment);
}

void Post::release() {
  for (const Owned& owned : owned_) owned.destroy(owned.object);
  owned_.truncate(0);
  use_chunk(0);
}

/// As deliver() for each, but with the ends of both lists in registers, and no branch.
inline void Post::deliver_to_models(std::span<const Target> targets, const void* payload) {
  letters.make_room(targets.size());
  receivers.make_room(targets.size());
  Letter* const all = letters.begin();
  auto count = static_cast<std::uint32_t>(letters.size());
  Block** woken = receivers.end();
  for_each_fetched(targets, [&](Target target) {
    auto& block = target.object<Block>();
    const std::uint32_t before = std::exchange(block.inbox, count);
    all[count++] = {payload, before, target.port()};
    *woken = &block;
    woken += before == Block::asleep ? 1 : 0;
  });
  letters.truncate(count);
  receivers.truncate(static_cast<std::size_t>(woken - receivers.begin()));
}

void Post::forward(Target target, const void* payload) {
  if (target.sort() == Target::Sort::group) {
    const auto& group = target.object<Routes::Group>();
    if (!group.stale && group.only_models) return deliver_to_models(group.targets, payload);
  }
  forward_slowly(target, payload);
}

[[gnu::noinline]] void Post::forward_slowly(Target target, const void* payload) {
  switch (target.sort()) {
    case Target::Sort::group: {
      auto& group = target.object<Routes::Group>();
      if (group.stale) routes_.refresh(group);
      for (const Target member : group.targets) deliver(member, payload);
      return;
    }
    case Target::Sort::converter: {
      const auto& [from, to, convert, onward] = target.object<Routes::Converter>();
      const Value value = from->to_value(payload);
      return deliver(onward, to->from_value(convert ? convert(value) : value, *this));
    }
    case Target::Sort::outside:
      return outgoing.push({payload, 0, target.number()});
    case Target::Sort::stale:
      return deliver(routes_.resolve(target.number()), payload);
    default:
      return;
  }
}

}  // namespace simweft::detail
