#include "routes.hpp"

#include <fmt/format.h>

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
  const auto count = static_cast<std::uint32_t>(block.type->ports.size());
  if (node.first_pin == none) {
    if (pins_.size() + count >= none) throw Error("a kernel holds at most 4 billion ports");
    node.first_pin = static_cast<std::uint32_t>(pins_.size());
    for (std::uint32_t port = 0; port < count; ++port) pins_.push({});
  }
  for (std::uint32_t port = 0; port < count; ++port)
    pins_[node.first_pin + port] = {block.node, {none, none}};
  const auto routes = static_cast<std::uint32_t>(block.type->routes());
  for (std::uint32_t route = 0; route < routes; ++route) {
    new (block.routes() + route) Target(Sort::stale, node.first_pin + count - routes + route);
  }
}

void Routes::remove_links(Block& block) {
  const std::uint32_t first = tree_[block.node].first_pin;
  const auto end = static_cast<std::uint32_t>(first + block.type->ports.size());
  for (std::uint32_t pin = first; pin < end; ++pin) {
    for (const Side side : {arriving, leaving}) {
      while (pins_[pin].first[side] != none) remove_edge(pins_[pin].first[side]);
    }
  }
  for (auto pin = static_cast<std::uint32_t>(end - block.type->routes()); pin < end; ++pin) {
    if (Group* group = own_group(pin)) {
      *group = {};
      free_groups_.push_back(group);
    }
    route_of(pin) = Target(Sort::stale, pin);
  }
}

PortId Routes::port(std::uint32_t pin) const {
  return {{block_of(pin).id, pins_[pin].node}, position_of(pin)};
}

std::string Routes::path(std::uint32_t pin) const {
  return tree_.path(pins_[pin].node) + "." + type_of(pin).name;
}

void Routes::link(std::uint32_t from, std::uint32_t to) {
  const PortType& sent = type_of(from);
  const PortType& taken = type_of(to);
  std::optional<Conversion> convert;
  try {
    convert = link_conversion(sent, taken);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot link {} to {}: {}", path(from), path(to), error.message()), error.hint());
  }

  auto number = static_cast<std::uint32_t>(edges_.size());
  if (free_edges_.empty()) {
    edges_.push({});
  } else {
    number = free_edges_.back();
    free_edges_.pop_back();
  }
  if (convert) converters_.emplace(number, Converter{&sent, &taken, std::move(*convert), Target()});
  Edge& edge = edges_[number] = {{from, to}, {number, number}, {number, number}};
  for (const Side side : {leaving, arriving}) {
    std::uint32_t& first = pins_[edge.pin[side]].first[side];
    if (first == none) first = number;
    edge.next[side] = first;
    edge.previous[side] = edges_[first].previous[side];
    edges_[edge.previous[side]].next[side] = edges_[first].previous[side] = number;
  }
  changed(from);
}

bool Routes::unlink(std::uint32_t from, std::uint32_t to) {
  // Walking both rings at once ends with the shorter, so that a hub's links go one by one at no cost.
  const std::array first{pins_[from].first[leaving], pins_[to].first[arriving]};
  if (first[leaving] == none || first[arriving] == none) return false;
  for (std::array at = first;;) {
    for (const Side side : {leaving, arriving}) {
      if (edges_[at[side]].pin == std::array{from, to}) {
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
    std::uint32_t& first = pins_[edge.pin[side]].first[side];
    if (first == number) first = edge.next[side] == number ? none : edge.next[side];
    edges_[edge.previous[side]].next[side] = edge.next[side];
    edges_[edge.next[side]].previous[side] = edge.previous[side];
  }
  changed(edge.pin[leaving]);
  converters_.erase(number);
  free_edges_.push_back(number);
}

Target& Routes::route_of(std::uint32_t pin) const {
  Block& block = block_of(pin);
  return block.routes()[position_of(pin) - (block.type->is_atomic() ? block.type->inputs : 0)];
}

Routes::Group* Routes::own_group(std::uint32_t pin) const {
  const Target route = route_of(pin);
  return route.sort() == Sort::group && route.object<Group>().pin == pin ? &route.object<Group>() : nullptr;
}

Routes::Group& Routes::make_group(std::uint32_t pin) {
  if (free_groups_.empty()) free_groups_.push_back(&groups_.emplace_back());
  Group& group = *free_groups_.back();
  free_groups_.pop_back();
  group.pin = pin;
  route_of(pin) = Target(Sort::group, &group);
  return group;
}

void Routes::changed(std::uint32_t pin) {
  if (route_of(pin).sort() == Sort::stale) return;
  invalidate(pin);
  // Any number of routes may skip a coupled model's port. Once it has changed they stop there, and need not
  // be found when it changes again.
  if (route_of(pin).sort() == Sort::stale && !block_of(pin).type->is_atomic()) make_group(pin);
}

void Routes::invalidate(std::uint32_t pin) {
  // Whatever leads to a stale pin is stale already.
  if (route_of(pin).sort() == Sort::stale) return;
  if (Group* group = own_group(pin)) {
    group->stale = true;
    return;
  }
  route_of(pin) = Target(Sort::stale, pin);
  for_each_edge(pin, arriving, [&](std::uint32_t edge) { invalidate(edges_[edge].pin[leaving]); });
}

Target Routes::resolve(std::uint32_t pin) {
  Block& block = block_of(pin);
  const std::uint32_t position = position_of(pin);
  const bool is_input = position < block.type->inputs;
  if (is_input && block.type->is_atomic()) return {Sort::model, &block, position};
  if (!is_input && block.node == 0) return Target(Sort::outside, position);
  Target& route = route_of(pin);
  if (route.sort() != Sort::stale) return route;
  const std::uint32_t first = pins_[pin].first[leaving];
  if (first == none) {
    route = Target();
  } else if (edges_[first].next[leaving] == first) {
    route = resolve_edge(first);
  } else {
    refresh(make_group(pin));
  }
  return route;
}

Target Routes::resolve_edge(std::uint32_t edge) {
  const Target onward = resolve(edges_[edge].pin[arriving]);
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
  for_each_edge(group.pin, leaving, [&](std::uint32_t edge) {
    if (const Target target = resolve_edge(edge); target.sort() != Sort::nowhere)
      group.targets.push_back(target);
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

void Routes::resolve_all(Block& block) {
  const std::uint32_t first = tree_[block.node].first_pin;
  for (std::uint32_t port = block.type->inputs; port < block.type->ports.size(); ++port) {
    fetch_after(pins_[first + port].first[leaving]);
    resolve(first + port);
  }
}

}  // namespace simweft::detail
