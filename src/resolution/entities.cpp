#include "simweft/resolution/entities.hpp"

#include <fmt/format.h>

#include "feeds.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/saved.hpp"
#include "switchboard.hpp"

namespace simweft::resolution {
namespace {

/// The simulator's ports. Those that serve an adapter are named after the adapter's port.
struct Layout {
  struct Source {
    std::size_t interface = 0;
    /// Null for an owner's confirmations.
    const formal::Binding* binding = nullptr;
  };

  explicit Layout(const Plan& plan) {
    const std::vector<formal::Interface>& interfaces = *plan.interfaces;
    const auto path = [&](std::size_t interface, std::string_view port) {
      return fmt::format("{}.{}", interfaces[interface].simulator, port);
    };
    ports = {{{"host", type_of<SwitchRequest>()}},
             {{"switches", type_of<SwitchRecord>()},
              {"owners", type_of<OwnerRecord>()},
              {"ignored", type_of<IgnoredRecord>()}}};
    for (std::size_t i = 0; i < interfaces.size(); ++i) {
      for (const formal::Binding& binding : interfaces[i].publications) {
        if (!binding.formal->resolved) continue;
        ports.inputs.push_back({path(i, binding.publish_port()), formal::update_type(*binding.formal)});
        sources.push_back({i, &binding});
      }
    }
    for (const Audience& audience : plan.audiences) {
      ports.outputs.push_back({path(audience.interface, audience.binding->subscribe_port()),
                               formal::view_type(*audience.binding->formal)});
    }
    for (const Owner& owner : plan.owners.all) {
      ports.inputs.push_back(
          {path(owner.interface, formal::Ownership::released_port), Type::list({Kind::string})});
      sources.push_back({owner.interface});
      ports.outputs.push_back(
          {path(owner.interface, formal::Ownership::order_port), formal::order_type(*plan.formal)});
    }
  }

  Ports ports;
  /// For the inputs after `host`.
  std::vector<Source> sources;
};

struct Saved {
  std::size_t listed = 0;
  Tag next;
  std::vector<std::pair<Value, Entity>> registered;
  Value states;
  Value claims;
  Value custody;
  Value switchboard;
  Value router;
  std::vector<Value> feeds;
  std::vector<std::pair<std::uint32_t, Value>> outbox;
  /// A hash of the listed entities' ids and parents, in their order.
  std::optional<std::uint64_t> shape;
  SIMWEFT_FIELDS(listed, next, registered, states, claims, custody, switchboard, router, feeds, outbox, shape)
};

class Entities final : public Simulator {
 public:
  Entities(const Plan& plan, const Layout& layout, Monitor& monitor)
      : layout_(layout),
        monitor_(monitor),
        listed_(plan.hierarchy.size()),
        world_(plan),
        switchboard_(world_),
        router_(world_) {
    for (std::size_t i = 0; i < plan.audiences.size(); ++i) {
      if (plan.audiences[i].binding->formal->is_object()) feeds_.emplace_back(world_, i);
    }
  }

  const Ports& ports() const override { return layout_.ports; }
  Tag start() override { return next_; }

  void output(Tag /*tag*/, std::vector<Message>& outputs) override {
    for (Message& message : world_.outbox) {
      if (message.port == outlet::ignored) warn_once(message.value);
      outputs.push_back(std::move(message));
    }
    world_.outbox.clear();
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    if (tag == Tag{}) {
      for (const Entity root : world_.plan.hierarchy.roots()) {
        world_.custody.unsettle(root, formal::Cause::start);
        notice(root, tag);
      }
    }
    while (!inputs.empty()) {
      const auto batch = inputs.first(std::min(Hierarchy::batch_size, inputs.size()));
      receive_all(batch, tag);
      inputs = inputs.subspan(batch.size());
    }
    switchboard_.decide(tag.time);
    const Custody::Moves moves = world_.custody.settle();
    announce(moves, tag);
    router_.route(!moves.changed.empty());

    Time next = switchboard_.next();
    for (Feed& feed : feeds_) {
      feed.flush(tag.time);
      next = std::min(next, feed.next());
    }
    return next_ = world_.outbox.empty() ? Tag{next} : tag.after({});
  }

  std::optional<Value> save() override {
    const Hierarchy& hierarchy = world_.plan.hierarchy;
    Saved saved{listed_,
                next_,
                {},
                world_.states.save(),
                world_.claims.save(),
                world_.custody.save(),
                switchboard_.save(),
                router_.save()};
    for (auto entity = static_cast<Entity>(listed_); entity < hierarchy.size(); ++entity) {
      saved.registered.emplace_back(hierarchy.id(entity), hierarchy.parent(entity));
    }
    for (const Feed& feed : feeds_) saved.feeds.push_back(feed.save());
    for (const Message& message : world_.outbox) saved.outbox.emplace_back(message.port, message.value);
    saved.shape = shape();
    return to_value(saved);
  }

  Tag restore(const Value& state) override {
    const auto saved = from_value<Saved>(state);
    if (saved.listed != listed_ || saved.feeds.size() != feeds_.size() ||
        (saved.shape && saved.shape != shape())) {
      throw Error("the saved state is of a hierarchy with other entities or subscribers");
    }
    Hierarchy& hierarchy = world_.plan.hierarchy;
    for (const auto& [id, parent] : saved.registered) {
      check_saved(parent < listed_ && !hierarchy.is_leaf(parent) && hierarchy.find(id.text()) == no_entity,
                  "the entities that were registered");
      hierarchy.add(id, parent, hierarchy.levels() - 1);
    }
    grow_selections();
    world_.states.restore(saved.states);
    world_.claims.restore(saved.claims);
    world_.custody.restore(saved.custody);
    switchboard_.restore(saved.switchboard);
    router_.restore(saved.router);
    for (std::size_t i = 0; i < feeds_.size(); ++i) feeds_[i].restore(saved.feeds[i]);
    for (const auto& [port, value] : saved.outbox) {
      const std::vector<Port>& ports = layout_.ports.outputs;
      check_saved(port < ports.size() && has_shape(value, ports[port].type), "the hierarchy's outputs");
      world_.send(port, value);
    }
    return next_ = saved.next;
  }

 private:
  std::uint64_t shape() const {
    const Hierarchy& hierarchy = world_.plan.hierarchy;
    std::uint64_t hash = 0;
    for (Entity entity = 0; entity < listed_; ++entity)
      hash = hash_bytes(hierarchy.id(entity).text(), hash + hierarchy.parent(entity));
    return hash;
  }

  const std::string& name_of(const Layout::Source& source) const {
    return (*world_.plan.interfaces)[source.interface].simulator;
  }

  /// In a large hierarchy an update mostly waits for memory, so the waits of a batch are made to overlap.
  void receive_all(std::span<const Message> batch, Tag tag) {
    std::array<std::string_view, Hierarchy::batch_size> ids;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const formal::Binding* binding =
          batch[i].port == 0 ? nullptr : layout_.sources[batch[i].port - 1].binding;
      if (binding != nullptr && binding->formal->is_object())
        ids[i] = batch[i].value.fields()[formal::update_field::id].value.text();
    }
    std::array<Entity, Hierarchy::batch_size> found;
    world_.plan.hierarchy.find_all(std::span(ids).first(batch.size()), found);
    world_.prefetch(std::span(found).first(batch.size()));
    for (std::size_t i = 0; i < batch.size(); ++i) receive(batch[i], found[i], tag);
  }

  /// For an update, `known` is its entity if that was there before the batch.
  void receive(const Message& input, Entity known, Tag tag) {
    if (input.port == 0) {
      const auto request = from_value<SwitchRequest>(input.value);
      return switchboard_.request(request, formal::Cause::host, request.by.value_or("host"));
    }
    const Layout::Source& source = layout_.sources[input.port - 1];
    try {
      if (source.binding == nullptr) {
        for (const Value& id : input.value.items()) world_.custody.confirm(world_.entity(id));
      } else if (const formal::Class& formal = *source.binding->formal; formal.is_object()) {
        update(source, input.value.fields(), known, tag);
      } else if (formal.target) {
        router_.accept(formal, input.value);
      } else {
        switchboard_.request(from_value<SwitchRequest>(input.value), formal::Cause::model, name_of(source));
      }
    } catch (const Error& error) {
      throw Error(fmt::format("from {}: {}", layout_.ports.inputs[input.port].name, error.message()),
                  error.hint());
    }
  }

  void update(const Layout::Source& source, std::span<const Field> fields, Entity known, Tag tag) {
    const Value& id = fields[formal::update_field::id].value;
    const std::span<const Field> given = fields.last(world_.plan.owned.size());
    const Value& removed = fields[formal::update_field::removed].value;
    const bool removes = !removed.is_none() && removed.boolean();
    Entity entity = known != no_entity ? known : world_.plan.hierarchy.find(id.text());
    if (entity == no_entity) {
      entity = enrol(source, id, fields[formal::update_field::parent].value, given);
      if (entity == no_entity) return;
    } else if (world_.states.is_removed(entity)) {
      return world_.ignore(id, name_of(source), "the entity has been removed");
    } else if (!may_write(source, entity, given, removes)) {
      return world_.ignore(id, name_of(source), "the sender does not own the entity at present");
    } else {
      world_.states.set(entity, given);
    }
    if (removes) world_.states.remove(entity);
    notice(entity, tag);
  }

  /// Only its owner of the moment removes an entity, or changes what owners publish.
  bool may_write(const Layout::Source& source, Entity entity, std::span<const Field> given,
                 bool removes) const {
    const Plan& plan = world_.plan;
    if (!plan.owners.claim(entity)) return true;
    if (const Entity live = world_.custody.live_whole(entity); live != no_entity) {
      const Custody::Seat& seat = world_.custody.seat(live);
      if (seat.phase != Phase::parked && seat.owner != Owners::nobody &&
          plan.owners.all[seat.owner].interface == source.interface)
        return true;
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (plan.owned[i] && !given[i].value.is_none()) return false;
    }
    return !removes;
  }

  /// Registers a new leaf, or returns no_entity after recording why not.
  Entity enrol(const Layout::Source& source, const Value& id, const Value& parent,
               std::span<const Field> given) {
    const Plan& plan = world_.plan;
    if (parent.is_none()) plan.hierarchy.refuse_unknown(id.text());
    const Entity whole = world_.entity(parent);
    if (plan.hierarchy.is_leaf(whole)) {
      throw Error(fmt::format("the new entity {} cannot join {}, which has no parts", in_quotes(id.text()),
                              in_quotes(parent.text())));
    }
    const bool is_apart = world_.custody.live_whole(whole) == no_entity;
    if (world_.states.is_removed(whole) || (!is_apart && !may_write(source, whole, given, false))) {
      world_.ignore(id, name_of(source),
                    "its parent has been removed, or is being simulated as one by another");
      return no_entity;
    }
    std::vector<Value> state = blank_state(*plan.formal);
    for (std::size_t i = 0; i < state.size(); ++i) {
      const formal::Attribute& attribute = plan.formal->attributes[i];
      if (attribute.aggregate == "first") state[i] = world_.states.get(whole)[i];
      if (!given[i].value.is_none()) state[i] = given[i].value;
      if (!state[i].is_none()) continue;
      throw Error(fmt::format("the new entity {} comes without `{}`", in_quotes(id.text()), attribute.name),
                  "map it, or give it a `default`");
    }
    const Entity leaf = world_.states.add(id, whole, state);
    grow_selections();
    world_.claims.add(leaf);
    world_.custody.add(leaf, world_.owner_at(source.interface));
    return leaf;
  }

  void grow_selections() {
    Plan& plan = world_.plan;
    for (Owner& owner : plan.owners.all) owner.entities.grow(plan.hierarchy);
    for (Audience& audience : plan.audiences) audience.entities.grow(plan.hierarchy);
    for (Trigger& trigger : plan.triggers) {
      trigger.entities.grow(plan.hierarchy);
      if (trigger.near) trigger.near->others.grow(plan.hierarchy);
    }
  }

  void notice(Entity entity, Tag tag) {
    switchboard_.notice(entity);
    for (Feed& feed : feeds_) feed.notice(entity, tag);
  }

  void announce(const Custody::Moves& moves, Tag tag) {
    const Plan& plan = world_.plan;
    for (const Custody::Order& order : moves.orders) {
      std::vector<Value> views(order.entities.size());
      std::ranges::transform(order.entities, views.begin(), [&](Entity entity) {
        return world_.view(entity, order.action == formal::Action::take,
                           order.action == formal::Action::release);
      });
      const std::size_t port = outlet::first_audience + plan.audiences.size() + order.owner;
      const Value fields[] = {to_value(order.action), to_value(order.cause), Value::list(std::move(views))};
      world_.send(port, formal::make_record(layout_.ports.outputs[port].type, fields));
    }
    for (const Entity entity : moves.changed) {
      for (Feed& feed : feeds_) feed.notice_seat(entity, tag);
      if (!world_.custody.is_live(entity)) continue;
      const Custody::Seat& seat = world_.custody.seat(entity);
      const Value fields[] = {plan.hierarchy.id(entity), plan.hierarchy.level_name(seat.level), seat.period,
                              world_.owner_name(entity)};
      world_.send(outlet::owners, formal::make_record(layout_.ports.outputs[outlet::owners].type, fields));
    }
  }

  void warn_once(const Value& record) {
    if (std::exchange(warned_, true)) return;
    const auto [entity, source, reason] = from_value<IgnoredRecord>(record);
    monitor_.log(simulator_name,
                 fmt::format("ignored {} for {}: {}; the port entities.ignored has every such case", source,
                             in_quotes(entity), reason));
  }

  const Layout& layout_;
  Monitor& monitor_;
  /// How many entities the table has. Those after them were registered during the run.
  std::size_t listed_;
  World world_;
  Switchboard switchboard_;
  Router router_;
  std::vector<Feed> feeds_;
  Tag next_;
  bool warned_ = false;
};

class PlannedEntities final : public EntitiesBlueprint {
 public:
  explicit PlannedEntities(Plan plan) : plan_(std::move(plan)), layout_(plan_) {}

  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    return std::make_unique<Entities>(plan_, layout_, setup.monitor);
  }

  void link(CouplingScheme& scheme) const override {
    const auto own = [](const Port& port) { return fmt::format("{}.{}", simulator_name, port.name); };
    const auto delay = [&](const formal::Binding* binding) {
      return LinkOptions{plan_.delay + (binding == nullptr ? Duration{} : binding->delay)};
    };
    for (std::size_t i = 0; i < layout_.sources.size(); ++i) {
      const Port& port = layout_.ports.inputs[i + 1];
      scheme.link(scheme.output(port.name), scheme.input(own(port)), delay(layout_.sources[i].binding));
    }
    for (std::size_t i = 0; i + outlet::first_audience < layout_.ports.outputs.size(); ++i) {
      const Port& port = layout_.ports.outputs[i + outlet::first_audience];
      scheme.link(scheme.output(own(port)), scheme.input(port.name),
                  delay(i < plan_.audiences.size() ? plan_.audiences[i].binding : nullptr));
    }
  }

 private:
  Plan plan_;
  Layout layout_;
};

}  // namespace

std::unique_ptr<const EntitiesBlueprint> read_entities(Section& scenario, const formal::Classes& classes,
                                                       std::vector<formal::Interface> interfaces,
                                                       InputFiles& files) {
  std::optional<Plan> plan = read_plan(scenario, classes, std::move(interfaces), files);
  return plan ? std::make_unique<PlannedEntities>(std::move(*plan)) : nullptr;
}

}  // namespace simweft::resolution
