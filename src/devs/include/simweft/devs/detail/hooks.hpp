#pragma once

// Finds a model's hooks, checks their signatures, and erases its type.

#include <algorithm>
#include <array>
#include <concepts>

#include "simweft/devs/structure.hpp"

namespace simweft::detail {

/// Declares `call_NAME`, which calls the hook with a last argument if the hook takes one, and concepts for
/// whether the model has anything of that name, and whether the hook takes the Context.
#define SIMWEFT_HOOK(name, ...)                                                                \
  template <class M>                                                                           \
  concept with_context_##name =                                                                \
      requires(const M& model, typename M::State& state, const In<M>& inputs, Out<M>& outputs, \
               Duration elapsed, Context& context) { model.name(__VA_ARGS__, context); };      \
  template <class M>                                                                           \
  concept has_##name = with_context_##name<M> || requires { &M::name; };                       \
  template <class M, class MakeContext, class... Arguments>                                    \
  void call_##name(const M& model, MakeContext make_context, Arguments&&... arguments) {       \
    if constexpr (with_context_##name<M>) {                                                    \
      auto&& context = make_context();                                                         \
      model.name(arguments..., context);                                                       \
    } else {                                                                                   \
      static_assert(                                                                           \
          requires { model.name(arguments...); },                                              \
          "expected `void " #name "(" #__VA_ARGS__ "[, context]) const`");                     \
      model.name(arguments...);                                                                \
    }                                                                                          \
  }

SIMWEFT_HOOK(init, state)
SIMWEFT_HOOK(output, state, outputs)
SIMWEFT_HOOK(internal, state)
SIMWEFT_HOOK(external, state, elapsed, inputs)
SIMWEFT_HOOK(confluent, state, inputs)
#undef SIMWEFT_HOOK

template <class M>
concept has_time_advance = requires { &M::time_advance; };
template <class M>
concept has_restructure = requires { &M::restructure; };
template <class M>
concept has_build = requires { &M::build; };

/// A hook that takes the state by value, or as const, would compile and change nothing.
template <class Hook, class State>
inline constexpr bool changes = true;
template <class Result, class M, class First, class... Rest, bool Noexcept, class State>
inline constexpr bool changes<Result (M::*)(First, Rest...) const noexcept(Noexcept), State> =
    std::is_same_v<First, State&>;
template <class Result, class First, class... Rest, bool Noexcept, class State>
inline constexpr bool changes<Result (*)(First, Rest...) noexcept(Noexcept), State> =
    std::is_same_v<First, State&>;

template <class M>
void validate(const M& model) {
  if constexpr (requires { &M::validate; }) model.validate();
}

/// A model's letters are chained from the latest back. Turning the chain round sorts them by port too.
template <bool OnePort>
[[gnu::always_inline]] inline void sort_letters(Block& block, Post& post, Bag* bags) {
  Letter* letters = post.letters.begin();
  for (std::uint32_t at = block.inbox; at > Block::awake;) {
    Letter& letter = letters[at];
    Bag& bag = bags[OnePort ? 0 : letter.port];
    ++bag.size;
    at = std::exchange(letter.next, std::exchange(bag.first, at));
  }
}

template <class M>
struct Atomic {
  using State = typename M::State;
  static constexpr std::size_t inputs = port_count<In<M>>;
  static constexpr std::size_t outputs = port_count<Out<M>>;

  static_assert(has_internal<M> == has_time_advance<M>, "`internal` and `time_advance` go together");
  static_assert(has_external<M> == (inputs > 0), "`external` and `In` go together");
  static_assert(has_output<M> == (outputs > 0), "`output` and `Out` go together");
  static_assert(has_internal<M> || !has_output<M>, "`output` needs `internal` and `time_advance`");
  static_assert(!has_confluent<M> || (has_internal<M> && has_external<M>),
                "`confluent` would never be called");
  static_assert(!(
                    requires { requires !changes<decltype(&M::init), State>; } ||
                    requires { requires !changes<decltype(&M::internal), State>; } ||
                    requires { requires !changes<decltype(&M::external), State>; } ||
                    requires { requires !changes<decltype(&M::confluent), State>; } ||
                    requires { requires !changes<decltype(&M::restructure), State>; }),
                "`init`, transitions and `restructure` take `State&` first");

  static constexpr bool has_stream = with_context_init<M> || with_context_output<M> ||
                                     with_context_internal<M> || with_context_external<M> ||
                                     with_context_confluent<M> || has_restructure<M>;
  static constexpr std::size_t alignment = std::max(alignof(Body<M>), alignof(Block));
  static constexpr std::size_t offset =
      (Block::stream_offset(outputs) + (has_stream ? sizeof(Stream) : 0) + alignment - 1) / alignment *
      alignment;

  static Body<M>& body(Block& block) { return *block.at<Body<M>>(offset); }
  static auto context(Block& block, const Tag& tag) {
    return [&] {
      return Context(tag, {block.id, block.node}, block.at<Stream>(Block::stream_offset(outputs))->random);
    };
  }

  static void create(Block& block, const void* model, Builder& builder) {
    Body<M> made{*static_cast<const M*>(model), {}};
    validate(made.model);
    if constexpr (has_init<M>) call_init(made.model, context(block, builder.tag()), made.state);
    new (&body(block)) Body<M>(std::move(made));
  }

  static Duration time_advance(Block& block) {
    if constexpr (has_time_advance<M>) {
      return std::as_const(body(block).model).time_advance(std::as_const(body(block).state));
    } else {
      return never;
    }
  }

  static void output(Block& block, Post& post) {
    if constexpr (outputs > 0) {
      Out<M> ports;
      const Target* route = block.routes();
      for_each_port(ports, [&](auto& port) { port.bind(post, *route++); });
      // A draw here would depend on how often outputs are asked for, so the context is const.
      const auto constant = [&]() -> std::add_const_t<Context> { return context(block, post.tag)(); };
      call_output(body(block).model, constant, std::as_const(body(block).state), ports);
    }
  }

  static void receive(Block& block, Post& post, In<M>& ports) {
    std::array<Bag, inputs> bags;
    Letter* letters = post.letters.begin();
    sort_letters<inputs == 1>(block, post, bags.data());
    const Bag* bag = bags.data();
    for_each_port(ports, [&](auto& port) {
      port.bind({letters, bag->first, bag->size});
      ++bag;
    });
  }

  static Duration transition(Block& block, Post& post, [[maybe_unused]] bool imminent) {
    const M& model = body(block).model;
    State& state = body(block).state;
    const auto make_context = context(block, post.tag);
    if (inputs == 0 || block.inbox == Block::awake) {
      if constexpr (has_internal<M>) call_internal(model, make_context, state);
    } else if constexpr (inputs > 0) {
      In<M> ports;
      receive(block, post, ports);
      if (has_confluent<M> && imminent) {
        if constexpr (has_confluent<M>) call_confluent(model, make_context, state, std::as_const(ports));
      } else {
        if constexpr (has_internal<M>) {
          if (imminent) call_internal(model, make_context, state);
        }
        const Duration elapsed = Duration::from_ns(imminent ? 0 : post.tag.time.ns() - block.last.ns());
        call_external(model, make_context, state, elapsed, std::as_const(ports));
      }
    }
    return has_restructure<M> ? never : time_advance(block);
  }

  static void fill(ModelType& type) {
    type.transition = transition;
    type.output = output;
    type.time_advance = time_advance;
    type.create = create;
    type.has_stream = has_stream;
    type.body_offset = offset;
    type.body_size = sizeof(Body<M>);
    type.alignment = alignment;
    if constexpr (has_restructure<M>) {
      type.restructure = [](Block& block, Builder& builder) {
        Structure<M> structure(builder);
        std::as_const(body(block).model).restructure(body(block).state, structure);
      };
      type.clone = [](Block& block, Block& original) { new (&body(block)) Body<M>(body(original)); };
    }
    if constexpr (!std::is_trivially_destructible_v<Body<M>>) {
      type.destroy = [](Block& block) { body(block).~Body(); };
    }
    if constexpr (Encodable<State>) {
      type.save_state = [](Block& block) { return to_value(body(block).state); };
      type.load_state = [](Block& block, const Value& state) { assign(body(block).state, state); };
    }
    if constexpr (Encodable<M>) {
      type.save_model = [](Block& block) { return to_value(body(block).model); };
      type.revive = [](Block& block, const Value& model) {
        new (&body(block)) Body<M>{from_value<M>(model), {}};
      };
    }
  }
};

template <class... Ms>
void list_adds(ModelType& type, Models<Ms...> /*adds*/) {
  type.adds = {&model_type<Ms>...};
}

template <class M>
const ModelType& model_type() {
  static const ModelType erased = [] {
    static_assert(port_count<In<M>> + port_count<Out<M>> <= UINT16_MAX, "a model has at most 65,535 ports");
    static_assert(
        has_build<M> != requires { typename M::State; },
        "an atomic model has a `State`, and a coupled model has `void build(Parts<M>&) const`");
    ModelType type;
    type.identity = &typeid(M);
    list_ports<true, In<M>>(type.ports);
    type.inputs = port_count<In<M>>;
    list_ports<false, Out<M>>(type.ports);
    if constexpr (requires { typename M::Adds; }) list_adds(type, typename M::Adds{});
    if constexpr (has_build<M>) {
      type.create = [](Block&, const void* model, Builder& builder) {
        validate(*static_cast<const M*>(model));
        Parts<M> parts(builder);
        static_cast<const M*>(model)->build(parts);
      };
    } else {
      Atomic<M>::fill(type);
    }
    return type;
  }();
  return erased;
}

}  // namespace simweft::detail
