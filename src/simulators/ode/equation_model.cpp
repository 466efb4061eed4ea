#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "equations.hpp"
#include "simweft/continuous/flow.hpp"
#include "simweft/core/saved.hpp"
#include "simweft/devs/open_model.hpp"

namespace simweft::ode {
namespace {

class EquationModel final : public OpenModel, private continuous::Dynamics {
 public:
  EquationModel(Equations equations, Time now)
      : equations_(std::move(equations)), values_(equations_.start), sent_(equations_.events.size()) {
    flow_ = {.solver = continuous::Solver(equations_.setup),
             .period = equations_.sample,
             .kinks = equations_.kinks};
    flow_.start(*this, now);
  }

  Duration time_advance() const override { return flow_.time_advance(); }

  void output(std::span<Output<Value>> outputs, const Context& /*context*/) override {
    if (!flow_.has_output()) return;
    const std::size_t shown = equations_.shown.size();
    for (std::size_t port = 0; port < shown; ++port)
      outputs[port].send(finite(values_[equations_.shown[port]], port));
    for (const std::uint32_t event : flow_.fired)
      outputs[shown + event].send(finite(sent_[event], shown + event));
  }

  void transition(bool imminent, Duration /*elapsed*/, std::span<const Input<Value>> inputs,
                  Context& context) override {
    flow_.arrive(*this, context.now(), imminent, !inputs.empty());
    bool disturbed = false;
    for (std::size_t port = 0; port < inputs.size(); ++port) {
      Equations::Input& input = equations_.inputs[port];
      for (const Value& message : inputs[port]) {
        const double before = std::exchange(values_[input.variable], message.number());
        disturbed = apply(input.set) || disturbed || before != message.number();
      }
    }
    flow_.proceed(*this, disturbed);
  }

  /// The parameters are left out, so that a run can go on with others.
  Value save() const override {
    std::vector<double> kept;
    for (const std::size_t variable : changing()) kept.push_back(values_[variable]);
    return Value::record({{"values", to_value(kept)}, {"sent", to_value(sent_)}, {"flow", to_value(flow_)}});
  }

  void load(const Value& state) override {
    const std::vector<std::size_t> variables = changing();
    const std::span<const Value> kept = state.at("values").items();
    if (kept.size() != variables.size() || state.at("sent").items().size() != sent_.size()) {
      throw Error("the saved state is of other equations");
    }
    for (std::size_t i = 0; i < kept.size(); ++i) values_[variables[i]] = kept[i].number();
    assign(sent_, state.at("sent"));
    auto flow = from_value<continuous::Flow>(state.at("flow"));
    const auto is_event = [&](std::uint32_t event) { return event < sent_.size(); };
    check_saved(flow.solver.is_sized_like(flow_.solver) && flow.kinks == flow_.kinks &&
                    std::ranges::all_of(flow.due, is_event) && std::ranges::all_of(flow.fired, is_event),
                "the equations");
    flow_ = std::move(flow);
    flow_.period = equations_.sample;
    flow_.solver.use(equations_.setup.options);
  }

 private:
  void derivatives(double time, std::span<const double> state, std::span<double> rates) override {
    put(time, state, equations_.for_rates);
    for (std::size_t i = 0; i < rates.size(); ++i)
      rates[i] = equations_.rates[i](values_) / equations_.seconds_per_unit;
  }

  void guards(double time, std::span<const double> state, std::span<double> values) override {
    put(time, state, equations_.for_guards);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = equations_.guards[i](values_);
  }

  std::string name(std::size_t state) const override {
    return fmt::format("`{}`", equations_.names[Equations::first_state + state]);
  }

  void load(Time time, std::span<const double> state) override {
    put(time.seconds(), state, {});
    work_out_formulas();
  }

  void store(std::vector<double>& state) override {
    const auto states = std::span(values_).subspan(Equations::first_state, equations_.rates.size());
    state.assign(states.begin(), states.end());
  }

  void conditions(std::vector<std::uint8_t>& holds) override {
    holds.clear();
    for (Equations::Event& event : equations_.events) holds.push_back(event.when(values_) != 0 ? 1 : 0);
  }

  bool fire(std::span<const std::uint32_t> events) override {
    bool changed = false;
    for (const std::uint32_t event : events) {
      sent_[event] = equations_.events[event].send(values_);
      changed = apply(equations_.events[event].set) || changed;
    }
    return changed;
  }

  void put(double time, std::span<const double> state, std::span<const std::size_t> formulas) {
    values_[Equations::time] = time / equations_.seconds_per_unit;
    std::ranges::copy(state, values_.begin() + Equations::first_state);
    for (const std::size_t i : formulas)
      values_[equations_.formulas[i].variable] = equations_.formulas[i].value(values_);
  }

  void work_out_formulas() {
    for (Equations::Assignment& formula : equations_.formulas)
      values_[formula.variable] = formula.value(values_);
  }

  /// Every right-hand side sees the values from before. Returns whether anything changed.
  bool apply(std::vector<Equations::Assignment>& set) {
    if (set.empty()) return false;
    work_out_formulas();
    const std::vector<double> before = values_;
    bool changed = false;
    for (Equations::Assignment& assignment : set) {
      const double value = values_[assignment.variable] = assignment.value(before);
      if (!std::isfinite(value))
        throw Error(fmt::format("`{}` is set to {}", equations_.names[assignment.variable], value));
      changed = changed || value != before[assignment.variable];
    }
    work_out_formulas();
    return changed;
  }

  double finite(double value, std::size_t port) const {
    if (!std::isfinite(value))
      throw Error(fmt::format("`{}` is {}", equations_.ports.outputs[port].name, value));
    return value;
  }

  std::vector<std::size_t> changing() const {
    std::vector<std::size_t> variables = equations_.shown;
    for (const Equations::Input& input : equations_.inputs) variables.push_back(input.variable);
    variables.push_back(Equations::time);
    return variables;
  }

  Equations equations_;
  std::vector<double> values_;
  /// What each event sent when it last fired.
  std::vector<double> sent_;
  continuous::Flow flow_;
};

}  // namespace

Prototype make_prototype(Equations equations) {
  const auto shared = std::make_shared<const Equations>(std::move(equations));
  return open_prototype(shared->ports, [shared](Context& context) {
    return std::make_unique<EquationModel>(*shared, context.now());
  });
}

}  // namespace simweft::ode
