#pragma once

// Finds a component's hooks, checks their signatures, and erases its type.

#include <array>

#include "simweft/network/self.hpp"

namespace simweft::network {
namespace hooks {

/// Declares a struct that says whether a component has anything called `name`, and calls it.
#define SIMWEFT_COMPONENT_HOOK(Hook, name, arguments)                                                     \
  struct Hook {                                                                                           \
    template <class C, class... Inputs>                                                                   \
    static constexpr bool with_self =                                                                     \
        requires(C& model, typename C::State& state, Self<C>& self, const Inputs&... inputs) {            \
          model.name(state, inputs..., self);                                                             \
        };                                                                                                \
    template <class C>                                                                                    \
    static constexpr bool exists = with_self<C> || with_self<C, detail::In<C>> || requires { &C::name; }; \
    template <class C, class... Inputs>                                                                   \
    static void call(const C& model, typename C::State& state, Self<C>& self, const Inputs&... inputs) {  \
      static_assert(                                                                                   \
          !requires { requires !detail::changes<decltype(&C::name), typename C::State>; } &&           \
              (requires { model.name(state, inputs..., self); } || requires { model.name(state, inputs...); }), \
          "expected `void " #name "(" arguments "[, Self<C>&]) const`");  \
      if constexpr (with_self<C, Inputs...>) {                                                            \
        model.name(state, inputs..., self);                                                               \
      } else {                                                                                            \
        model.name(state, inputs...);                                                                     \
      }                                                                                                   \
    }                                                                                                     \
  };

SIMWEFT_COMPONENT_HOOK(Init, init, "State&")
SIMWEFT_COMPONENT_HOOK(Receive, receive, "State&")
SIMWEFT_COMPONENT_HOOK(Wake, wake, "State&")
SIMWEFT_COMPONENT_HOOK(Step, step, "State&")
SIMWEFT_COMPONENT_HOOK(Take, input, "State&, const In&")
SIMWEFT_COMPONENT_HOOK(Born, born, "State&")
#undef SIMWEFT_COMPONENT_HOOK

template <class C, class Hook, class... Inputs>
void call_each(World& world, Pool& pool, std::span<const Resident> residents, const Inputs&... inputs) {
  Self<C> self(world, pool);
  const auto* models = StoreOf<C>::of(*pool.models).cells.data();
  auto* states = StoreOf<typename C::State>::of(*pool.states).cells.data();
  // The founders keep their places until the first removal.
  const bool intact = pool.roll.size() == pool.roll.next_number;
  world.shortcut = {&typeid(C), StoreOf<typename C::State>::of(*pool.shown).cells.data(), pool.first_slot,
                    intact ? pool.founders : 0};
  for (const Resident& resident : residents) {
    if (resident.slot == no_slot) continue;
    world.current = resident.slot;
    Hook::call(models[resident.index].object, states[resident.index].object, self, inputs...);
    if constexpr (detail::port_count<detail::Out<C>> > 0) {
      if (!world.letters->outgoing.empty()) world.collect_outputs();
    }
  }
}

template <class C>
void give_input(World& world, Pool& pool, std::span<const Resident> residents) {
  detail::In<C> inputs;
  std::shared_ptr<const void> payload;
  // Position 0 ends a chain of letters.
  std::array<detail::Letter, 2> letters{};
  std::uint32_t position = 0;
  detail::for_each_port(inputs, [&]<class Port>(Port& port) {
    if (position++ != world.input_port) return;
    payload =
        std::make_shared<typename Port::Payload>(from_value<typename Port::Payload>(*world.input_value));
    letters[1].payload = payload.get();
    port.bind({letters.data(), 1, 1});
  });
  call_each<C, Take>(world, pool, residents, inputs);
}

template <class C, class Hook>
ComponentType::Hook erased() {
  if constexpr (Hook::template exists<C>) {
    return call_each<C, Hook>;
  } else {
    return nullptr;
  }
}

/// The field of type F that lies `offset` bytes into its struct.
template <class F>
Attribute attribute_at(const std::string& name, bool in_state, std::ptrdiff_t offset) {
  const auto field = [offset](const void* object) -> const F& {
    return *reinterpret_cast<const F*>(static_cast<const char*>(object) + offset);
  };
  Attribute attribute{name, type_of<F>(), in_state};
  attribute.get = [field](const void* object) { return to_value(field(object)); };
  attribute.set = [field](void* object, const Value& value) { assign(const_cast<F&>(field(object)), value); };
  if constexpr (std::is_convertible_v<F, double> || std::is_same_v<F, Duration>) {
    attribute.number = [field](const void* object) { return to_value(field(object)).number(); };
  }
  return attribute;
}

template <class T>
void list_attributes(std::vector<Attribute>& list, bool in_state) {
  const T sample{};
  for_each_field(sample, [&]<class F>(const std::string& name, const F& field) {
    const auto offset = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample);
    list.push_back(attribute_at<F>(name, in_state, offset));
  });
}

template <class C>
ComponentType describe_type() {
  using State = typename C::State;
  static_assert(Take::exists<C> == (detail::port_count<detail::In<C>> > 0), "`input` and `In` go together");
  ComponentType type;
  type.parameters = Parameters::of<C>();
  type.initial_state = Parameters::of<State>();
  type.model = StoredType::of<C>();
  type.state = StoredType::of<State>();
  list_attributes<State>(type.attributes, true);
  list_attributes<C>(type.attributes, false);
  const typename KindsOf<C>::type kinds{};
  for_each_field(kinds,
                 [&](const std::string& name, const auto& kind) { type.kinds.push_back(kind.use(name)); });
  detail::list_ports<true, detail::In<C>>(type.inputs);
  detail::list_ports<false, detail::Out<C>>(type.outputs);
  detail::Out<C> outputs;
  detail::for_each_port(outputs, []<class Port>(Port&) {
    static_assert(Encodable<typename Port::Payload>, "an output carries a type that has a Codec");
  });
  type.validate = [](const void* model) { detail::validate(*static_cast<const C*>(model)); };
  type.init = erased<C, Init>();
  type.receive = erased<C, Receive>();
  type.wake = erased<C, Wake>();
  type.step = erased<C, Step>();
  type.born = erased<C, Born>();
  if constexpr (Take::exists<C>) type.input = give_input<C>;
  return type;
}

}  // namespace hooks

/// The description of the component C, which lasts as long as the process.
template <class C>
const ComponentType& component_type() {
  static const ComponentType type = hooks::describe_type<C>();
  return type;
}

}  // namespace simweft::network
