#include "simweft/network/network.hpp"

#include "engine.hpp"

namespace simweft::network {

Network::Network(const Plan& plan, const Random& random, std::string name, std::optional<Date> start)
    : engine_(std::make_unique<Engine>(plan, random, std::move(name))) {
  engine_->world().start = start;
}
Network::~Network() = default;

Tag Network::next() const { return engine_->next(); }
std::vector<PortMessage> Network::output() { return engine_->output(); }
Tag Network::transition(Tag tag, std::span<const PortMessage> inputs) {
  return engine_->transition(tag, inputs);
}

bool Network::history_is_thinned() const { return engine_->history().is_thinned(); }

void Network::run(Time until) {
  for (Tag tag = next(); tag != never_tag && tag.time <= until; tag = transition(tag, {})) output();
}

std::vector<Peer> Network::components() const {
  World& world = engine_->world();
  std::vector<Peer> peers;
  for (const Pool& pool : world.pools) {
    for (const Resident& resident : pool.roll.residents) {
      if (resident.slot != no_slot) peers.emplace_back(world, resident.slot);
    }
  }
  return peers;
}

const Graph& Network::links(std::string_view kind) const {
  const World& world = engine_->world();
  return world.channels[world.plan.kind(kind)].graph;
}

std::optional<Peer> Network::find(const std::string& id) const {
  const Slot slot = engine_->world().find(id);
  return slot == no_slot ? std::nullopt : std::optional(Peer(engine_->world(), slot));
}

Paths Network::paths(Peer root, std::string_view kind) const {
  World& world = engine_->world();
  return {world, root.ref().slot, &world.channels[world.plan.kind(kind)]};
}

std::vector<std::string> Network::active_components() const { return engine_->active_components(); }
Value Network::save() const { return engine_->save(); }
void Network::restore(const Value& state) { engine_->restore(state); }

}  // namespace simweft::network
