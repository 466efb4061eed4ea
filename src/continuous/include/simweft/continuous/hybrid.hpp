#pragma once

#include "simweft/continuous/flow.hpp"
#include "simweft/devs/model.hpp"

namespace simweft {

using continuous::Moment;

namespace detail {

/// Visits the doubles of a number, or of containers and structs of them.
template <class T, class Visit>
void for_each_number(T& object, Visit&& visit) {
  if constexpr (std::is_convertible_v<T&, double&>) {
    visit(static_cast<double&>(object));
  } else if constexpr (HasFields<T>) {
    std::apply([&](auto&... field) { (for_each_number(field, visit), ...); }, object.simweft_fields());
  } else {
    static_assert(requires { object.begin(); }, "the continuous state `x` holds doubles alone");
    for (auto& item : object) for_each_number(item, visit);
  }
}

template <class M>
class HybridDynamics final : public continuous::Dynamics {
 public:
  using State = typename M::State;
  using Continuous = decltype(State::x);
  static constexpr bool has_guards = requires { &M::guards; };
  static_assert(has_guards || !requires { &M::event; }, "`event` needs `guards`");
  static constexpr bool uses_time = requires(const M& model, const State& state, Continuous& rates) {
    model.derivatives(state, rates, 0.0);
  };

  HybridDynamics(const M& model, State& state, Context& context)
      : model_(model), state_(state), context_(context) {}

  void derivatives([[maybe_unused]] double time, std::span<const double> state,
                   std::span<double> rates) override {
    put(state);
    rates_ = state_.x;
    for_each_number(rates_, [](double& rate) { rate = 0; });
    if constexpr (uses_time) {
      model_.derivatives(std::as_const(state_), rates_, time);
    } else {
      model_.derivatives(std::as_const(state_), rates_);
    }
    for_each_number(rates_, [to = rates.data()](double& rate) mutable { *to++ = rate; });
  }

  void guards([[maybe_unused]] double time, std::span<const double> state,
              [[maybe_unused]] std::span<double> values) override {
    put(state);
    if constexpr (has_guards) {
      const auto given = guard_values(time);
      if (given.size() != values.size()) throw Error("the number of its guards has changed");
      std::ranges::copy(given, values.begin());
    }
  }

  void load(Time /*time*/, std::span<const double> state) override { put(state); }
  void store(std::vector<double>& state) override {
    for_each_number(state_.x, [&](double& number) { state.push_back(number); });
  }

  void conditions([[maybe_unused]] std::vector<std::uint8_t>& holds) override {
    if constexpr (has_guards) {
      holds.clear();
      for (const double value : guard_values(context_.now().seconds())) {
        holds.push_back(value <= 0);
      }
    }
  }

  bool fire([[maybe_unused]] std::span<const std::uint32_t> events) override {
    if constexpr (requires { &M::event; }) {
      static_assert(changes<decltype(&M::event), State>, "`event` takes `State&` first");
      for (const std::uint32_t event : events) {
        with_context([&](auto&... last) -> decltype(model_.event(state_, event, last...)) {
          model_.event(state_, event, last...);
        });
      }
      return true;
    } else {
      return false;
    }
  }

  auto guard_values([[maybe_unused]] double time) const {
    if constexpr (requires { model_.guards(std::as_const(state_), time); }) {
      return model_.guards(std::as_const(state_), time);
    } else {
      return model_.guards(std::as_const(state_));
    }
  }

  /// Calls a hook with the context if it takes one.
  template <class Hook>
  void with_context(Hook hook) {
    if constexpr (std::is_invocable_v<Hook, Context&>) {
      hook(context_);
    } else {
      hook();
    }
  }

 private:
  void put(std::span<const double> state) {
    for_each_number(state_.x, [from = state.data()](double& number) mutable { number = *from++; });
  }

  const M& model_;
  State& state_;
  Context& context_;
  Continuous rates_{};
};

}  // namespace detail

/// Makes an atomic DEVS model of differential equations with events, to register or to add as a part.
///
/// `M` is a plain struct of parameters, among them `Duration sample`, the period of its outputs, and
/// optionally `continuous::Options solver`. Its `State` has the member `x`, the continuous state: a double,
/// or containers and structs of doubles. Its hooks are const, and `init`, `event` and `input` may take a
/// `Context&` last. `derivatives` and `guards` may take the time in seconds last.
///
///     void init(State&)                                   optional
///     void derivatives(const State&, X& rates)            the rates start at zero
///     auto guards(const State&)                           optional: an array or a vector of doubles
///     void event(State&, std::uint32_t guard)             optional: that guard has fallen to zero or below
///     void input(State&, const In&)                       with `In`
///     void output(const State&, Out&, const Moment&)      with `Out`: at each sample and after events
template <class M>
struct Hybrid : M {
  struct State {
    typename M::State model;
    continuous::Flow flow;
    SIMWEFT_FIELDS(model, flow)
  };

  Hybrid() = default;
  Hybrid(M parameters) : M(std::move(parameters)) {}

  void init(State& s, Context& context) const {
    if (this->sample <= Duration{}) throw ParameterError("sample", "must be above zero");
    Dynamics dynamics(*this, s.model, context);
    if constexpr (requires { &M::init; }) {
      static_assert(detail::changes<decltype(&M::init), typename M::State>, "`init` takes `State&` first");
      dynamics.with_context([&](auto&... last) -> decltype(equations().init(s.model, last...)) {
        equations().init(s.model, last...);
      });
    }
    continuous::Setup setup{.options = solver_options(), .interruptible = has_inputs};
    if constexpr (Dynamics::has_guards) setup.guards = dynamics.guard_values(context.now().seconds()).size();
    s.flow = {.solver = continuous::Solver(setup), .period = this->sample};
    s.flow.start(dynamics, context.now());
  }

  Duration time_advance(const State& s) const { return s.flow.time_advance(); }

  void output(const State& s, detail::Out<M>& y) const
    requires(detail::port_count<detail::Out<M>> > 0)
  {
    if (s.flow.has_output()) equations().output(s.model, y, s.flow.moment());
  }

  void internal(State& s, Context& context) const {
    Dynamics dynamics(*this, s.model, context);
    arrive(s, dynamics, context.now(), true, false);
    s.flow.proceed(dynamics, false);
  }

  void external(State& s, Duration /*elapsed*/, const detail::In<M>& x, Context& context) const
    requires(detail::port_count<detail::In<M>> > 0)
  {
    take(s, x, context, false);
  }

  void confluent(State& s, const detail::In<M>& x, Context& context) const
    requires(detail::port_count<detail::In<M>> > 0)
  {
    take(s, x, context, true);
  }

 private:
  using Dynamics = detail::HybridDynamics<M>;
  static constexpr bool has_inputs = detail::port_count<detail::In<M>> > 0;
  static_assert(requires { &M::input; } == has_inputs, "`input` and `In` go together");

  const M& equations() const { return *this; }

  continuous::Options solver_options() const {
    continuous::Options options;
    if constexpr (requires { &M::solver; }) options = this->solver;
    if (Dynamics::uses_time) options.max_step = std::min(options.max_step, this->sample);
    return options;
  }

  /// The state may be from a checkpoint of a run with other parameters.
  void arrive(State& s, Dynamics& dynamics, Time now, bool imminent, bool has_input) const {
    s.flow.period = this->sample;
    s.flow.solver.use(solver_options());
    s.flow.arrive(dynamics, now, imminent, has_input);
  }

  void take(State& s, const detail::In<M>& x, Context& context, bool imminent) const {
    static_assert(detail::changes<decltype(&M::input), typename M::State>, "`input` takes `State&` first");
    Dynamics dynamics(*this, s.model, context);
    arrive(s, dynamics, context.now(), imminent, true);
    dynamics.with_context([&](auto&... last) -> decltype(equations().input(s.model, x, last...)) {
      equations().input(s.model, x, last...);
    });
    s.flow.proceed(dynamics, true);
  }
};

}  // namespace simweft
