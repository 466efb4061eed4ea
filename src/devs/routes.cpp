#include "routes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "fetch.hpp"

namespace simweft::detail {

using Sort = Target::Sort;

std::optional<Conversion> link_conversion(const PortType& sent, const PortType& taken) {
  const bool same_unit =
      sent.type.unit.empty() || taken.type.unit.empty() || sent.type.unit == taken.type.unit;
  if (same_unit && *sent.payload == *taken.payload && sent.type.kind == taken.type.kind &&
      sent.type.members == taken.type.members) {
    return std::nullopt;
  }
  if (sent.to_value == nullptr || taken.from_value == nullptr) throw Error("they carry different types");
  return conversion(sent.type, taken.type);
}

void Routes::add_pins(Block& block) {
  Node& node = tree_[block.node];
  const std::uint32_t inward = entries(*block.type);
  const auto count = static_cast<std::uint32_t>(inward + block.type->routes());
  if (node.first_pin == none) {
    if (pins_.size() + count >= none) throw Error("a kernel holds at most 2 billion ports");
    node.first_pin = static_cast<std::uint32_t>(pins_.size());
    pins_.make_room(count);
    pins_.truncate(pins_.size() + count);
  }
  std::fill_n(pins_.begin() + node.first_pin, count, Pin{block.node, none});
  for (std::uint32_t route = 0; inward + route < count; ++route) {
    new (block.routes() + route) Target(Sort::stale, node.first_pin + inward + route);
  }
}

void Routes::remove_links(Block& block) {
  const std::uint32_t first = tree_[block.node].first_pin;
  const std::uint32_t first_exit = first + entries(*block.type);
  const auto end = static_cast<std::uint32_t>(first_exit + block.type->routes());
  for (std::uint32_t pin = first; pin < end; ++pin) {
    while (pins_[pin].first != none) remove_edge(pins_[pin].first);
  }
  for (std::uint32_t pin = first_exit; pin < end; ++pin) {
    if (Group* group = own_group(pin)) drop_group(*group);
    route_of(pin) = Target(Sort::stale, pin);
  }
}

PortId Routes::port(std::uint32_t pin) const {
  const Block& block = block_of(pin);
  return {{block.id, block.node}, static_cast<std::uint32_t>(position_of(pin) % block.type->ports.size())};
}

std::string Routes::path(const Block& block, std::uint32_t port) const {
  return tree_.path(block.node) + "." + block.type->ports[port].name;
}

inline std::uint32_t Routes::add_edge(std::uint32_t exit, std::uint32_t entry) {
  auto number = static_cast<std::uint32_t>(edges_.size());
  if (free_edges_.empty()) {
    edges_.push({});
  } else {
    number = free_edges_.back();
    free_edges_.pop_back();
  }
  // Returns the edges after and before the new one in a pin's ring.
  const auto join = [&](std::uint32_t pin, Side side) {
    const std::uint32_t first = pins_[pin].first;
    if (first == none) return std::pair(pins_[pin].first = number, number);
    const std::uint32_t last = std::exchange(edges_[first].previous[side], number);
    edges_[last].next[side] = number;
    return std::pair(first, last);
  };
  const auto [next_leaving, last_leaving] = join(exit, leaving);
  const auto [next_arriving, last_arriving] = join(entry, arriving);
  edges_[number] = {{exit, entry}, {next_leaving, next_arriving}, {last_leaving, last_arriving}};
  return number;
}

void Routes::link(Block& sender, std::uint32_t from, Block& receiver, std::uint32_t to) {
  const std::array<const PortType*, 2> ports{&sender.type->ports[from], &receiver.type->ports[to]};
  const std::uint32_t start = exit(sender, from);
  if (ports[leaving] != plain_[leaving] || ports[arriving] != plain_[arriving]) {
    std::optional<Conversion> convert;
    try {
      convert = link_conversion(*ports[leaving], *ports[arriving]);
    } catch (const Error& error) {
      throw Error(
          fmt::format("cannot link {} to {}: {}", path(sender, from), path(receiver, to), error.message()),
          error.hint());
    }
    if (convert) {
      converters_.emplace(add_edge(start, entry(receiver, to)),
                          Converter{ports[leaving], ports[arriving], std::move(*convert), Target()});
      return changed(start);
    }
    plain_ = ports;
  }
  const bool is_direct = pins_[start].first == none && sender.type->is_atomic() && receiver.type->is_atomic();
  add_edge(start, entry(receiver, to));
  Target& route = sender.routes()[from - (sender.type->is_atomic() ? sender.type->inputs : 0)];
  if (is_direct && route.sort() != Sort::group) {
    route = {Sort::model, &receiver, to};
  } else if (route.sort() != Sort::stale) {
    changed(start);
  }
}

bool Routes::unlink(const Block& sender, std::uint32_t from, const Block& receiver, std::uint32_t to) {
  // Walking both rings at once ends with the shorter, so that a hub's links go one by one at no cost.
  const std::array ends{exit(sender, from), entry(receiver, to)};
  const std::array first{pins_[ends[leaving]].first, pins_[ends[arriving]].first};
  if (first[leaving] == none || first[arriving] == none) return false;
  for (std::array at = first;;) {
    for (const Side side : {leaving, arriving}) {
      if (edges_[at[side]].pin == ends) {
        remove_edge(at[side]);
        return true;
      }
      at[side] = edges_[at[side]].next[side];
      if (at[side] == first[side]) return false;
    }
  }
}

void Routes::remove_edge(std::uint32_t number) {
  const Edge edge = edges_[number];
  for (const Side side : {leaving, arriving}) {
    std::uint32_t& first = pins_[edge.pin[side]].first;
    if (first == number) first = edge.next[side] == number ? none : edge.next[side];
    edges_[edge.previous[side]].next[side] = edge.next[side];
    edges_[edge.next[side]].previous[side] = edge.previous[side];
  }
  changed(edge.pin[leaving]);
  converters_.erase(number);
  free_edges_.push_back(number);
}

Target& Routes::route_of(std::uint32_t exit) const {
  Block& block = block_of(exit);
  return block.routes()[position_of(exit) - entries(*block.type)];
}

Routes::Group* Routes::own_group(std::uint32_t exit) const {
  const Target route = route_of(exit);
  return route.sort() == Sort::group && route.object<Group>().pin == exit ? &route.object<Group>() : nullptr;
}

Routes::Group& Routes::make_group(std::uint32_t exit) {
  if (free_groups_.empty()) free_groups_.push_back(&groups_.emplace_back());
  Group& group = *free_groups_.back();
  free_groups_.pop_back();
  group.pin = exit;
  route_of(exit) = Target(Sort::group, &group);
  return group;
}

void Routes::drop_group(Group& group) {
  group = {};
  free_groups_.push_back(&group);
}

void Routes::changed(std::uint32_t exit) {
  if (route_of(exit).sort() == Sort::stale) return;
  invalidate(exit);
  // Any number of routes may skip a coupled model's port. Once it has changed they stop there, and need not
  // be found when it changes again.
  if (route_of(exit).sort() == Sort::stale && !block_of(exit).type->is_atomic()) make_group(exit);
}

void Routes::invalidate(std::uint32_t exit) {
  // Whatever leads to a stale pin is stale already.
  if (route_of(exit).sort() == Sort::stale) return;
  if (Group* group = own_group(exit)) {
    group->stale = true;
    return;
  }
  route_of(exit) = Target(Sort::stale, exit);
  const ModelType& type = *block_of(exit).type;
  if (type.is_atomic()) return;
  for_each_edge(exit - exit_shift(type), arriving,
                [&](std::uint32_t edge) { invalidate(edges_[edge].pin[leaving]); });
}

Target Routes::resolve(std::uint32_t exit) {
  Target& route = route_of(exit);
  if (route.sort() != Sort::stale) return route;
  const std::uint32_t first = pins_[exit].first;
  if (first == none) return route = Target();
  if (edges_[first].next[leaving] == first) return route = resolve_edge(first);
  Group& group = make_group(exit);
  refresh(group);
  if (group.targets.size() < 2) {
    route = group.targets.empty() ? Target() : group.targets.front();
    drop_group(group);
  }
  return route;
}

Target Routes::resolve_edge(std::uint32_t edge) {
  const std::uint32_t end = edges_[edge].pin[arriving];
  Block& block = block_of(end);
  const std::uint32_t port = position_of(end);
  const Target onward = block.type->is_atomic() ? Target(Sort::model, &block, port)
                        : block.node == 0       ? Target(Sort::outside, port)
                                                : resolve(exit(block, port));
  const auto found = converters_.find(edge);
  if (found == converters_.end() || onward.sort() == Sort::nowhere) return onward;
  found->second.onward = onward;
  return {Sort::converter, &found->second};
}

void Routes::refresh(Group& group) {
  std::size_t count = 0;
  for_each_edge(group.pin, leaving, [&](std::uint32_t) { ++count; });
  group.targets.clear();
  group.targets.reserve(count);
  group.only_models = true;
  for_each_edge(group.pin, leaving, [&](std::uint32_t edge) {
    const Target target = resolve_edge(edge);
    if (target.sort() == Sort::nowhere) return;
    group.targets.push_back(target);
    group.only_models &= target.sort() == Sort::model;
  });
  group.stale = false;
}

// Links are mostly made in the order of their senders, so the later edges are the next to be resolved. Their
// receivers may lie anywhere, and are three loads away.
inline void Routes::fetch_after(std::uint32_t edge) const {
  constexpr std::size_t stride = 8;
  if (edge == none || edge + 3 * stride >= edges_.size()) return;
  const auto receiver = [&](std::size_t strides) -> const Pin& {
    return pins_[edges_[edge + strides * stride].pin[arriving]];
  };
  __builtin_prefetch(&receiver(3));
  __builtin_prefetch(&tree_[receiver(2).node]);
  __builtin_prefetch(tree_[receiver(1).node].block);
}

void Routes::fetch_pins(const Block& block) const {
  const Node& node = tree_[block.node];
  fetch(pins_.begin() + node.first_pin);
  __builtin_prefetch(&tree_[node.next]);
  __builtin_prefetch(&tree_[node.previous]);
}

void Routes::fetch_edges(const Block& block) const {
  constexpr std::size_t most = 4;
  for (const Pin& pin :
       std::span(pins_.begin() + entry(block, 0), std::min(block.type->ports.size(), most))) {
    if (pin.first != none) fetch(&edges_[pin.first]);
  }
}

void Routes::resolve_all(Block& block) {
  for (const Target route : std::span(block.routes(), block.type->routes())) {
    if (route.sort() != Sort::stale) continue;
    fetch_after(pins_[route.number()].first);
    resolve(route.number());
  }
}

}  // namespace simweft::detail
