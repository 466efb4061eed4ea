#include <fmt/format.h>

#include "simweft/core/units.hpp"
#include "simweft/network/self.hpp"

namespace simweft::network {

std::optional<Peer> Peer::parent() const { return AnySelf(*world_).find(world_->identities[slot_].parent); }

double Peer::number(std::string_view attribute, std::string_view unit) const {
  const Attribute& field = require(attribute);
  if (!field.number) throw Error(fmt::format("`{}` of {} is not a number", attribute, in_quotes(id())));
  const double own = field.number(pool().holder(world_->places[slot_].index, field));
  const std::string_view from = field.type.kind == Kind::duration ? "s" : std::string_view(field.type.unit);
  return unit.empty() || from.empty() || unit == from ? own : unit_conversion(from, unit)(own);
}

Value Peer::value(std::string_view attribute) const {
  const Attribute& field = require(attribute);
  return field.get(pool().holder(world_->places[slot_].index, field));
}

const Attribute& Peer::require(std::string_view attribute) const {
  if (const Attribute* field = pool().type->attribute(attribute)) return *field;
  throw Error(fmt::format("{} has no attribute `{}`", in_quotes(id()), attribute),
              suggest(attribute, pool().type->settable().member_names(), "attributes"));
}

void Peer::wrong_type(const World& world, Slot slot) {
  throw Error(fmt::format("read {}, which is a `{}`, as a component of another type",
                          in_quotes(world.id(slot)), world.pool_of(slot).population->name),
              "ask is<T>() first, or read it by name with number() or value()");
}

std::optional<std::uint32_t> Paths::hops_to(Peer other) const {
  return world_->search_from(root_, channel_).hops_to(other.ref().slot);
}

std::vector<Peer> Paths::at_hops(std::uint32_t hops) const {
  std::vector<Peer> peers;
  for (const BreadthFirst::Visit& visit : world_->search_from(root_, channel_).within(hops)) {
    if (visit.hops == hops) peers.emplace_back(*world_, visit.slot);
  }
  return peers;
}

std::vector<TreeNode> Paths::tree(std::uint32_t max_hops) const {
  std::vector<TreeNode> nodes;
  for (const auto& [slot, parent, hops] : world_->search_from(root_, channel_).within(max_hops)) {
    nodes.push_back(
        {{*world_, slot}, parent == no_slot ? std::nullopt : std::optional(Peer(*world_, parent)), hops});
  }
  return nodes;
}

std::optional<Date> AnySelf::date() const {
  if (!world_.start) return std::nullopt;
  const std::chrono::nanoseconds passed(now().ns());
  if (*world_.start > Date::max() - passed) throw Error("the run has passed the last date, in the year 2262");
  return *world_.start + passed;
}

std::optional<Peer> AnySelf::find(ComponentRef ref) const {
  return world_.is_alive(ref) ? std::optional(Peer(world_, ref.slot)) : std::nullopt;
}

std::optional<Peer> AnySelf::find(const std::string& id) const {
  const Slot slot = world_.find(id);
  return slot == no_slot ? std::nullopt : std::optional(Peer(world_, slot));
}

void AnySelf::move_to(Point point) const {
  check_point(point, world_.plan.coordinates);
  world_.requests.moves.emplace_back(world_.current, point);
}

}  // namespace simweft::network
