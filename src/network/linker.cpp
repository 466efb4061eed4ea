#include "linker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "partners.hpp"

namespace simweft::network {
namespace {

using Method = Connection::Method;

bool is_by_chance(const Connection& spec) {
  return spec.method == Method::random || spec.method == Method::preferential;
}

/// A radix sort, whose time stays linear and whose memory traffic stays sequential for millions of links.
void sort_pairs(std::vector<Pair>& pairs, std::size_t slots) {
  constexpr int digit_bits = 11;
  constexpr std::size_t digits = 1 << digit_bits;
  if (pairs.size() < digits) return std::sort(pairs.begin(), pairs.end());
  std::vector<Pair> sorted(pairs.size());
  for (const auto member : {&Pair::to, &Pair::from}) {
    for (int shift = 0; (slots - 1) >> shift > 0; shift += digit_bits) {
      std::vector<std::size_t> starts(digits + 1);
      for (const Pair& pair : pairs) ++starts[(pair.*member >> shift) % digits + 1];
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
      for (const Pair& pair : pairs) sorted[starts[(pair.*member >> shift) % digits]++] = pair;
      pairs.swap(sorted);
    }
  }
}

}  // namespace

Linker::Linker(World& world, History& history) : world_(world), history_(history) {
  for (const Connection& spec : world.plan.connections) {
    rules_.push_back({spec, world.channels[spec.kind], {world, spec.from}, {world, spec.to}});
  }
}

void Linker::check_room(const Channel& channel, std::size_t more) const {
  for (const Channel& each : world_.channels) more += each.graph.size();
  if (more <= world_.plan.max_links) return;
  throw Error(
      fmt::format("the links `{}` pass the limit of {} links", channel.kind->name, world_.plan.max_links),
      "if that is meant, raise `max_links`");
}

std::uint32_t Linker::add(Channel& channel, Pair pair, const Value& ends) {
  const std::uint32_t link = channel.graph.add(pair);
  furnish(channel, link, ends);
  return link;
}

void Linker::furnish(Channel& channel, std::uint32_t link, const Value& ends) {
  if (link < channel.delays.size()) channel.delays[link] = channel.kind->delay;
  if (channel.ends) {
    channel.ends->resize(2 * channel.graph.links().size());
    for (const std::uint32_t end : {2 * link, 2 * link + 1}) {
      channel.ends->reset(end);
      if (!ends.is_none()) channel.ends->set(end, ends);
      channel.shown_ends->copy(end, *channel.ends, end);
    }
  }
  if (!starting_) {
    world_.search.forget();
    history_.tell(LinkEvent::born, channel, link);
  }
}

void Linker::link(Channel& channel, Pair pair, const Value& ends) {
  if (channel.graph.find(pair)) return;
  check_room(channel, 1);
  add(channel, pair, ends);
}

void Linker::unlink(Channel& channel, std::uint32_t link) {
  history_.tell(LinkEvent::removed, channel, link);
  channel.graph.remove(link);
  world_.search.forget();
}

void Linker::unlink_all(Slot slot) {
  for (Channel& channel : world_.channels) {
    while (!channel.graph.outgoing(slot).empty()) unlink(channel, channel.graph.outgoing(slot).back().link());
    while (!channel.graph.incoming(slot).empty()) unlink(channel, channel.graph.incoming(slot).back().link());
  }
}

void Linker::connect_at_start() {
  starting_ = true;
  // A listed link keeps its own attributes where a rule would give the same link.
  for (const Rule& rule : rules_) {
    if (rule.spec.method == Method::listed) add_listed(rule);
  }
  for (Rule& rule : rules_) {
    if (rule.spec.method != Method::listed && rule.spec.at_start) apply(rule);
  }
  starting_ = false;
}

void Linker::connect_periodically() {
  const std::int64_t now = world_.tag.time.ns();
  for (Rule& rule : rules_) {
    if (rule.spec.period > Duration{} && now % rule.spec.period.ns() == 0) apply(rule);
  }
}

void Linker::add_listed(const Rule& rule) {
  const Connection& spec = rule.spec;
  Channel& channel = rule.channel;
  channel.graph.reserve(spec.pairs);
  for (std::size_t i = 0; i < spec.pairs.size(); ++i) {
    if (channel.graph.find(spec.pairs[i])) continue;
    check_room(channel, 1);
    const std::size_t link = add(channel, spec.pairs[i], spec.params);
    for (std::size_t side = 0; side < 2 && !spec.ends.empty(); ++side) {
      channel.ends->set(2 * link + side, spec.ends[2 * i + side]);
      channel.shown_ends->copy(2 * link + side, *channel.ends, 2 * link + side);
    }
    if (spec.delays.empty()) continue;
    channel.delays.resize(channel.graph.links().size(), channel.kind->delay);
    channel.delays[link] = spec.delays[i];
  }
}

void Linker::apply(Rule& rule) {
  if (is_by_chance(rule.spec)) {
    if (rule.spec.replace && !starting_) remove_others(rule, {});
    for (const Slot slot : members_of(world_, rule.spec.from)) link_by_chance(rule, slot);
    return;
  }
  std::vector<Pair> pairs = all_pairs(rule);
  if (!rule.spec.at_birth) {
    rule.from.forget();
    rule.to.forget();
  }
  tidy(rule, pairs);
  if (rule.spec.replace && !starting_) remove_others(rule, pairs);
  Graph& graph = rule.channel.graph;
  if (graph.size() > 0) std::erase_if(pairs, [&](Pair pair) { return graph.find(pair).has_value(); });
  check_room(rule.channel, pairs.size());
  if (!starting_) {
    for (const Pair pair : pairs) add(rule.channel, pair, rule.spec.params);
    return;
  }
  auto link = static_cast<std::uint32_t>(graph.size());
  graph.add_all(pairs);
  for (; link < graph.size(); ++link) furnish(rule.channel, link, rule.spec.params);
}

void Linker::tidy(const Rule& rule, std::vector<Pair>& pairs) const {
  if (!rule.channel.graph.directed()) {
    for (Pair& pair : pairs) pair = {std::min(pair.from, pair.to), std::max(pair.from, pair.to)};
  }
  sort_pairs(pairs, world_.places.size());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
}

void Linker::remove_others(const Rule& rule, std::span<const Pair> kept) {
  const Graph& graph = rule.channel.graph;
  const auto covered = [&](Pair pair) {
    return belongs_to(world_, pair.from, rule.spec.from) && belongs_to(world_, pair.to, rule.spec.to);
  };
  for (std::uint32_t link = 0; link < graph.links().size(); ++link) {
    const Pair pair = graph.links()[link];
    if (pair.from == no_slot) continue;
    const Pair back = graph.directed() ? pair : Pair{pair.to, pair.from};
    if ((covered(pair) || covered(back)) && !std::ranges::binary_search(kept, std::min(pair, back)))
      unlink(rule.channel, link);
  }
}

std::vector<Pair> Linker::all_pairs(Rule& rule) const {
  const Connection& spec = rule.spec;
  // Such a connection finds each link from both sides.
  const bool twice = !rule.channel.graph.directed() && spec.from == spec.to &&
                     spec.method != Method::nearest && spec.method != Method::touching;
  std::vector<Pair> pairs;
  const auto take = [&](Pair pair) {
    if (pair.from == pair.to || (twice && pair.from > pair.to)) return;
    if (pairs.size() / (twice ? 1 : 2) > world_.plan.max_links) check_room(rule.channel, pairs.size());
    pairs.push_back(pair);
  };
  if (spec.method == Method::grid) {
    pair_grid_neighbours(world_.plan, spec, take);
  } else if (spec.method == Method::touching) {
    pair_touching(world_, spec, take);
  } else {
    std::vector<Slot> found;
    for (const Locator::Spot& centre : (spec.from == spec.to ? rule.to : rule.from).spots()) {
      find_partners(rule, rule.to, centre, found);
      for (const Slot other : found) take({centre.slot, other});
    }
  }
  return pairs;
}

void Linker::find_partners(const Rule& rule, Locator& among, const Locator::Spot& centre,
                           std::vector<Slot>& found) const {
  found.clear();
  if (rule.spec.method == Method::radius) return among.within(centre, rule.spec.distance, found);
  if (rule.spec.method == Method::nearest) return among.nearest(centre, rule.spec.count, found);
  found = members_of(world_, &among == &rule.to ? rule.spec.to : rule.spec.from);
  std::erase(found, centre.slot);
}

void Linker::link_by_chance(const Rule& rule, Slot slot) {
  // A stream of its own leaves the component's draws alone, and needs no saving.
  Random random = world_.identities[slot]
                      .random.derive(rule.channel.kind->name)
                      .derive(static_cast<std::uint64_t>(world_.tag.time.ns()))
                      .derive(rule.channel.graph.outgoing(slot).size());
  for (std::uint32_t made = 0; made < rule.spec.count; ++made) {
    const Slot other = draw_partner(world_, rule.spec, rule.channel.graph, slot, random);
    if (other == no_slot) return;
    link(rule.channel, {slot, other}, rule.spec.params);
  }
}

void Linker::connect_newborn(std::span<const Slot> newborn) {
  std::vector<Slot> found;
  for (Rule& rule : rules_) {
    const Connection& spec = rule.spec;
    if (!spec.at_birth) continue;
    const auto join = [&](Slot slot, Locator& among) {
      find_partners(rule, among, among.spot(slot), found);
      std::ranges::sort(found);
      for (const Slot other : found)
        link(rule.channel, &among == &rule.to ? Pair{slot, other} : Pair{other, slot}, spec.params);
    };
    const bool mutual = (spec.method == Method::radius || spec.method == Method::all) &&
                        (rule.channel.graph.directed() || spec.from != spec.to);
    for (const Slot slot : newborn) {
      if (belongs_to(world_, slot, spec.from))
        is_by_chance(spec) ? link_by_chance(rule, slot) : join(slot, rule.to);
      if (mutual && belongs_to(world_, slot, spec.to)) join(slot, rule.from);
    }
  }
}

void Linker::relocated(Slot slot) {
  for (Rule& rule : rules_) {
    rule.from.changed(slot);
    rule.to.changed(slot);
  }
}

void Linker::forget_positions() {
  for (Rule& rule : rules_) {
    rule.from.forget();
    rule.to.forget();
  }
}

}  // namespace simweft::network
