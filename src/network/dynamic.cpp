#include "simweft/network/dynamic.hpp"

#include <algorithm>

namespace simweft::network {
namespace {

/// Lays the fields of a record over those of another. Any other value takes the place of the old one.
void overlay(Value& object, const Value& given) {
  if (object.kind() != Kind::record || given.kind() != Kind::record) {
    object = given;
    return;
  }
  std::vector<Field> fields(object.fields().begin(), object.fields().end());
  for (Field& field : fields) {
    if (const Value* value = given.find(field.name)) field.value = *value;
  }
  object = Value::record(std::move(fields));
}

class ValueStore final : public StoreOf<Value> {
 public:
  explicit ValueStore(Value initial) : initial_(std::move(initial)) {}

  std::unique_ptr<Store> clone() const override { return std::make_unique<ValueStore>(*this); }
  void resize(std::size_t size) override { cells.resize(size, {initial_}); }
  void set(std::size_t index, const Value& value) override { overlay(cells[index].object, value); }
  void reset(std::size_t index) override { cells[index].object = initial_; }

 private:
  Value initial_;
};

void list_value_attributes(const Type& record, bool in_state, std::vector<Attribute>& list) {
  for (const Member& member : record.members) {
    Attribute attribute{member.name, member.type, in_state};
    attribute.get = [name = member.name](const void* object) {
      return static_cast<const Value*>(object)->at(name);
    };
    attribute.set = [name = member.name](void* object, const Value& value) {
      overlay(*static_cast<Value*>(object), Value::record({{name, value}}));
    };
    if (member.type.is_number() && !member.type.optional) {
      attribute.number = [get = attribute.get](const void* object) { return get(object).number(); };
    }
    list.push_back(std::move(attribute));
  }
}

Store& ends_of(const Channel& channel, const std::unique_ptr<Store>& ends) {
  if (!ends) throw Error("the links `" + channel.kind->name + "` have no attributes");
  return *ends;
}

std::vector<DynamicNeighbour> dynamic_neighbours(World& world, Channel& channel,
                                                 std::span<const Edge> edges) {
  std::vector<DynamicNeighbour> list;
  list.reserve(edges.size());
  for (const Edge edge : edges) list.emplace_back(world, channel, edge);
  return list;
}

}  // namespace

StoredType stored_values(Type type, Value initial) {
  return {&typeid(ValueStore), std::move(type),
          [initial = std::move(initial)] { return std::make_unique<ValueStore>(initial); }};
}

Value DynamicNeighbour::here() const { return ends_of(*channel_, channel_->ends).get(edge_.end); }
Value DynamicNeighbour::there() const { return ends_of(*channel_, channel_->shown_ends).get(edge_.end ^ 1); }

void DynamicNeighbour::edit(const Value& fields) const {
  ends_of(*channel_, channel_->ends).set(edge_.end, fields);
  channel_->edited.push_back(edge_.end);
}

void DynamicNeighbour::send(const Value& message) const {
  const std::uint32_t place = world_->post(*channel_, edge_);
  channel_->payloads->reset(place);
  channel_->payloads->set(place, message);
}

std::vector<DynamicNeighbour> DynamicLinks::outgoing() const {
  return dynamic_neighbours(*world_, *channel_, channel_->graph.outgoing(world_->current));
}

std::vector<DynamicNeighbour> DynamicLinks::incoming() const {
  return dynamic_neighbours(*world_, *channel_, channel_->graph.incoming(world_->current));
}

std::vector<DynamicLinks::Received> DynamicLinks::received() const {
  std::vector<Received> list;
  for (std::size_t at = channel_->first; at < channel_->last; ++at) {
    list.push_back({channel_->arrived_payloads->get(at), AnySelf(*world_).find(channel_->arrived[at].from)});
  }
  return list;
}

void DynamicLinks::link(Peer other, Value ends) const {
  world_->rewire(*channel_, {world_->current, other.ref().slot}, true, std::move(ends));
}

const Value& DynamicSelf::params() const {
  return *static_cast<const Value*>(pool_.models->at(world_.places[world_.current].index));
}

const Value& DynamicSelf::state() const {
  return *static_cast<const Value*>(pool_.states->at(world_.places[world_.current].index));
}

void DynamicSelf::set(const Value& fields) const {
  pool_.states->set(world_.places[world_.current].index, fields);
}

DynamicLinks DynamicSelf::links(std::size_t kind) const {
  DynamicLinks result;
  result.bind(world_, *pool_.channels.at(kind));
  return result;
}

void DynamicSelf::send(std::uint32_t output, const Value& value) const {
  if (pool_.tapped.at(output)) world_.on_output(world_.current, output, value);
}

void DynamicSelf::clone(Value changes, std::optional<std::size_t> kind) const {
  Requests::Clone request{me().ref(), kind ? pool_.channels.at(*kind) : &world_.channels.front()};
  if (!changes.is_none()) {
    request.edit = [changes = std::move(changes)](void* state) {
      overlay(*static_cast<Value*>(state), changes);
    };
  }
  world_.requests.clones.push_back(std::move(request));
}

ComponentType dynamic_type(Parameters parameters, Parameters initial_state) {
  ComponentType type;
  type.model = stored_values(parameters.type, parameters.defaults);
  type.state = stored_values(initial_state.type, initial_state.defaults);
  list_value_attributes(initial_state.type, true, type.attributes);
  list_value_attributes(parameters.type, false, type.attributes);
  type.parameters = std::move(parameters);
  type.initial_state = std::move(initial_state);
  return type;
}

ComponentType::Hook dynamic_hook(std::function<void(DynamicSelf&)> call) {
  return [call = std::move(call)](World& world, Pool& pool, std::span<const Resident> residents) {
    DynamicSelf self(world, pool);
    for (const Resident& resident : residents) {
      if (resident.slot == no_slot) continue;
      world.current = resident.slot;
      call(self);
    }
  };
}

}  // namespace simweft::network
