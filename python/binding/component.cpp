// A subclass of simweft.Component as a type of component in a network.

#include "python.hpp"
#include "simweft/core/convert.hpp"
#include "simweft/network/dynamic.hpp"

namespace simweft::python {
namespace {

using network::ComponentType;
using network::DynamicNeighbour;
using network::DynamicSelf;

/// One call of a hook. Python can keep what leads here, so each use checks that the call is still under way.
struct Visit {
  DynamicSelf* self = nullptr;
  /// The type without its hooks.
  const ComponentType* type = nullptr;
};

struct SelfHandle {
  std::shared_ptr<Visit> visit;
  nb::object stream;

  DynamicSelf& self() const {
    if (visit->self != nullptr) return *visit->self;
    throw Error("a component was used after its hook had returned", "keep its `id`, and `find` it again");
  }
  const network::KindUse& kind(std::size_t position) const {
    self();
    return visit->type->kinds.at(position);
  }
  /// Along one kind of link, or for None along all.
  network::Paths paths(nb::handle kind) const {
    return kind.is_none() ? self().paths() : self().links(nb::cast<std::size_t>(kind)).paths();
  }
};

struct PeerHandle {
  SelfHandle owner;
  network::Peer peer;

  const network::Peer& get() const {
    owner.self();
    return peer;
  }
};

struct NeighbourHandle : PeerHandle {
  DynamicNeighbour neighbour;
  std::size_t kind;

  const DynamicNeighbour& link() const {
    owner.self();
    return neighbour;
  }
};

nb::object peer_or_none(const SelfHandle& owner, const std::optional<network::Peer>& peer) {
  return peer ? nb::cast(PeerHandle{{owner.visit}, *peer}) : nb::none();
}

/// A record of some of the fields of `type`.
Value some_fields(nb::handle given, const Type& type) {
  std::vector<Field> fields;
  for (const auto [key, item] : nb::borrow<nb::dict>(given)) {
    const std::string name = from_str(key);
    const Member* member = type.find(name);
    if (member == nullptr)
      throw Error("there is no attribute `" + name + "` to set",
                  suggest(name, type.member_names(), "attributes"));
    fields.push_back({name, from_python(item, member->type, "in the attribute", name)});
  }
  return Value::record(std::move(fields));
}

nb::list neighbours(const SelfHandle& owner, std::size_t kind, bool outgoing) {
  const network::DynamicLinks links = owner.self().links(kind);
  nb::list list;
  for (const DynamicNeighbour& other : outgoing ? links.outgoing() : links.incoming())
    list.append(NeighbourHandle{{{owner.visit}, other}, other, kind});
  return list;
}

void visit_component(nb::handle call, const ComponentType& type, DynamicSelf& self, bool has_input) {
  const SelfHandle handle{std::make_shared<Visit>(Visit{&self, &type}), nb::cast(Stream{&self.random()})};
  const std::unique_ptr<const SelfHandle, void (*)(const SelfHandle*)> ending(
      &handle, [](const SelfHandle* ended) {
        ended->visit->self = nullptr;
        nb::inst_ptr<Stream>(ended->stream)->random = nullptr;
      });
  const nb::object input =
      has_input ? nb::make_tuple(self.input_port(), to_python(self.input())) : nb::object(nb::none());
  const nb::object state =
      call(nb::cast(handle, nb::rv_policy::copy), to_python(self.params()), to_python(self.state()), input);
  self.set(some_fields(state, type.initial_state.type));
}

ComponentType::Hook python_hook(nb::handle description, const char* name,
                                std::shared_ptr<const ComponentType> type) {
  nb::object call = description.attr("hook")(name);
  if (call.is_none()) return {};
  const bool has_input = std::string_view(name) == "input";
  const auto each = network::dynamic_hook(
      [call = hold(std::move(call)), type = std::move(type), has_input](DynamicSelf& self) {
        try {
          visit_component(*call, *type, self, has_input);
        } catch (const nb::python_error& error) {
          throw_as_error(error);
        }
      });
  return [each](auto&&... round) {
    const Gil gil;
    each(round...);
  };
}

Parameters declared_fields(nb::handle description, const char* type_name, const char* defaults_name) {
  Type type = declared(description, type_name);
  Value defaults = some_fields(description.attr(defaults_name), type);
  return {std::move(type), std::move(defaults)};
}

network::KindUse declared_kind(nb::handle kind) {
  network::KindUse use{from_str(kind.attr("name"))};
  if (!kind.attr("directed").is_none()) use.directed = nb::cast<bool>(kind.attr("directed"));
  if (!kind.attr("message").is_none()) use.message = network::stored_values(declared(kind, "message"));
  if (!kind.attr("ends").is_none()) {
    auto [type, defaults] = declared_fields(kind, "ends", "defaults");
    use.end = network::stored_values(std::move(type), std::move(defaults));
  }
  return use;
}

void bind_peers(nb::module_& module) {
  const auto attribute = [](const PeerHandle& h, nb::handle name) {
    const std::string text = from_str(name);
    if (h.get().has(text)) return to_python(h.get().value(text));
    throw nb::attribute_error(
        ("the component `" + h.get().id() + "` has no attribute `" + text + "`").c_str());
  };
  nb::class_<PeerHandle>(module, "Peer", "A component as it stood before the hooks that are now running.")
      .def("__getattr__", attribute)
      .def("__getitem__", attribute)
      .def(
          "__eq__", [](const PeerHandle& a, const PeerHandle& b) { return a.get() == b.get(); },
          nb::is_operator())
      .def("__hash__", [](const PeerHandle& h) { return h.get().ref().serial; })
      .def_prop_ro("id", [](const PeerHandle& h) { return to_str(h.get().id()); })
      .def_prop_ro("type_name", [](const PeerHandle& h) { return to_str(h.get().type_name()); })
      .def_prop_ro(
          "position",
          [](const PeerHandle& h) { return nb::make_tuple(h.get().position().x, h.get().position().y); })
      .def_prop_ro("parent", [](const PeerHandle& h) { return peer_or_none(h.owner, h.get().parent()); })
      .def("distance_to",
           [](const PeerHandle& a, const PeerHandle& b) { return a.get().distance_to(b.get()); })
      .def("number", [](const PeerHandle& h, const char* name, const char* unit) {
        return h.get().number(name, unit);
      });
  nb::class_<NeighbourHandle, PeerHandle>(module, "Neighbour", "A peer, with the link that leads to it.")
      .def_prop_ro("here", [](const NeighbourHandle& h) { return to_python(h.link().here()); })
      .def_prop_ro("there", [](const NeighbourHandle& h) { return to_python(h.link().there()); })
      .def_prop_ro("delay", [](const NeighbourHandle& h) { return h.link().delay().seconds(); })
      .def("edit",
           [](const NeighbourHandle& h, const nb::kwargs& fields) {
             h.link().edit(some_fields(fields, h.owner.kind(h.kind).end.type));
           })
      .def(
          "send",
          [](const NeighbourHandle& h, nb::handle message) {
            const network::KindUse& kind = h.owner.kind(h.kind);
            if (!kind.message) throw Error("the links `" + kind.name + "` are declared without a `message`");
            h.link().send(from_python(message, kind.message.type, "on the links", kind.name));
          },
          nb::arg("message").none())
      .def("unlink", [](const NeighbourHandle& h) { h.link().unlink(); });
}

void bind_self(nb::module_& module) {
  const auto any = [](const char* name) { return nb::arg(name).none(); };
  nb::class_<SelfHandle>(module, "Self")
      .def_ro("random", &SelfHandle::stream)
      .def_prop_ro("now", [](const SelfHandle& h) { return h.self().now().seconds(); })
      .def_prop_ro("step", [](const SelfHandle& h) { return h.self().step().seconds(); })
      .def_prop_ro("me", [](const SelfHandle& h) { return peer_or_none(h, h.self().me()); })
      .def("find",
           [](const SelfHandle& h, nb::handle id) { return peer_or_none(h, h.self().find(from_str(id))); })
      .def("wake_after",
           [](const SelfHandle& h, nb::handle span) {
             h.self().wake_after(from_python(span, {Kind::duration}, "in", "wake_after").duration());
           })
      .def("move_to", [](const SelfHandle& h, double x, double y) { h.self().move_to({x, y}); })
      .def("remove", [](const SelfHandle& h) { h.self().remove(); })
      .def(
          "clone",
          [](const SelfHandle& h, const nb::dict& changes, nb::handle kind) {
            const DynamicSelf& self = h.self();
            self.clone(some_fields(changes, h.visit->type->initial_state.type),
                       kind.is_none() ? std::nullopt : std::optional(nb::cast<std::size_t>(kind)));
          },
          nb::arg("changes"), any("kind"))
      .def(
          "send",
          [](const SelfHandle& h, std::uint32_t output, nb::handle value) {
            const DynamicSelf& self = h.self();
            const detail::PortType& port = h.visit->type->outputs.at(output);
            self.send(output, from_python(value, port.type, "on the port", port.name));
          },
          nb::arg("output"), any("value"))
      .def("neighbours", neighbours)
      .def("received",
           [](const SelfHandle& h, std::size_t kind) {
             nb::list list;
             for (const auto& [value, from] : h.self().links(kind).received())
               list.append(nb::make_tuple(to_python(value), peer_or_none(h, from)));
             return list;
           })
      .def("link",
           [](const SelfHandle& h, std::size_t kind, const PeerHandle& other, const nb::dict& ends) {
             const network::DynamicLinks links = h.self().links(kind);
             ends.size() == 0 ? links.link(other.get())
                              : links.link(other.get(), some_fields(ends, h.kind(kind).end.type));
           })
      .def(
          "hops_to",
          [](const SelfHandle& h, nb::handle kind, const PeerHandle& other) {
            const std::optional<std::uint32_t> hops = h.paths(kind).hops_to(other.get());
            return hops ? nb::cast(*hops) : nb::none();
          },
          any("kind"), nb::arg("other"))
      .def(
          "tree",
          [](const SelfHandle& h, nb::handle kind, std::uint32_t max_hops) {
            nb::list list;
            for (const auto& [peer, parent, hops] : h.paths(kind).tree(max_hops))
              list.append(nb::make_tuple(peer_or_none(h, peer), peer_or_none(h, parent), hops));
            return list;
          },
          any("kind"), nb::arg("max_hops"));
}

}  // namespace

void add_component(const std::string& name, nb::handle description, Registry& registry) {
  const auto bare = std::make_shared<ComponentType>(
      network::dynamic_type(declared_fields(description, "parameters", "defaults"),
                            declared_fields(description, "state", "initial_state")));
  for (const nb::handle kind : description.attr("kinds")) bare->kinds.push_back(declared_kind(kind));
  for (auto [side, key] : {std::pair(&bare->inputs, "inputs"), std::pair(&bare->outputs, "outputs")}) {
    for (const Port& port : declared(description, key).members)
      side->push_back({.name = port.name, .type = port.type});
  }
  const auto type = std::make_shared<ComponentType>(*bare);
  type->init = python_hook(description, "init", bare);
  type->receive = python_hook(description, "receive", bare);
  type->wake = python_hook(description, "wake", bare);
  type->step = python_hook(description, "step", bare);
  type->born = python_hook(description, "born", bare);
  type->input = python_hook(description, "input", bare);
  if (nb::object validate = description.attr("validator"); !validate.is_none()) {
    type->validate = [validate = hold(std::move(validate))](const void* params) {
      in_python([&] { (*validate)(to_python(*static_cast<const Value*>(params))); });
    };
  }
  registry.add(name, from_str(description.attr("summary")), type);
}

void bind_components(nb::module_& module) {
  bind_peers(module);
  bind_self(module);
}

}  // namespace simweft::python
