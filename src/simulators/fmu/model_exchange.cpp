#include <algorithm>
#include <cmath>

#include "simweft/continuous/solver.hpp"
#include "simweft/core/saved.hpp"
#include "stepper.hpp"

namespace simweft::fmu {
namespace {

/// Where the solver stands, apart from the FMU's own state.
struct SolverCourse {
  static constexpr std::size_t longest_tape = 1 << 20;

  std::optional<continuous::Solver> solver;
  std::vector<double> nominals;
  /// At the latest stop.
  std::vector<double> state;
  std::optional<double> time_event;
  /// Each time since the solver's restart at which the FMU was asked, followed by its rates. A restored
  /// solver repeats its steps and gets their rates from here, as the standard forbids an FMU to go back that
  /// far.
  std::vector<double> tape;
  SIMWEFT_FIELDS(solver, nominals, state, time_event, tape)

  bool tape_is_full() const { return tape.size() >= longest_tape; }
};

Time nearest_time(double time) { return time < 9e9 ? seconds(std::max(time, 0.0)) : never; }

class ModelExchange final : public Stepper, continuous::System {
 public:
  ModelExchange(Instance& instance, const Plan& plan)
      : instance_(instance), functions_(instance.functions()), plan_(plan) {
    continuous::Options& options = setup_.options;
    options.tolerance = plan.tolerance().value();
    options.absolute_tolerance = options.tolerance / 100;
    // The solver works ahead by up to one of its steps, where the FMU may fail or have no data.
    options.max_step = plan.choices.step;
  }

  void resume(double time, std::optional<double> next_event) override {
    if (!std::exchange(counted_, true)) count();
    std::vector<double> nominals(course_.state.size(), 1);
    if (!course_.state.empty()) {
      instance_.call(functions_.get_states, course_.state.data(), course_.state.size());
      instance_.call(functions_.get_nominals, nominals.data(), nominals.size());
    }
    instance_.call(functions_.enter_continuous_mode);
    std::ranges::replace_if(nominals, [](double nominal) { return !std::isnormal(nominal); }, 1);
    if (!course_.solver || nominals != course_.nominals) {
      setup_.nominals = course_.nominals = std::move(nominals);
      course_.solver.emplace(setup_);
    }
    course_.time_event = next_event;
    restart(nearest_time(time));
  }

  Stop advance(double, double to, double) override {
    check_saved(course_.solver.has_value(), "the solver");
    continuous::Solver& solver = *course_.solver;
    if (course_.tape_is_full()) restart(solver.stop());
    const Time limit = nearest_time(to);
    Stop stop;
    do {
      instance_.poll();
      if (solver.stop() < limit) solver.look_ahead(*this, limit);
      if (solver.failed()) solver.look_ahead(*this, limit);  // This call throws the cause.
      const bool early = solver.stop() < limit;
      stop = accept(early ? solver.stop().seconds() : to);
      stop.early = early;
      stop.event |= solver.crossed();
    } while (stop.early && !stop.event && !stop.terminate);
    return stop;
  }

  Value save() override {
    return Value::record({{"instance", Value::bytes(instance_.serialize())}, {"course", to_value(course_)}});
  }

  void restore(const Value& saved) override {
    instance_.deserialize(saved.at("instance").text());
    course_ = from_value<SolverCourse>(saved.at("course"));
    played_ = 0;
    // The tape has the rates only where these options asked for them.
    if (course_.solver && course_.solver->options() != setup_.options) {
      throw Error("the options of an FMU's solver cannot change in a continued run");
    }
  }

 private:
  void count() {
    std::size_t states = plan_.description.states;
    setup_.guards = plan_.description.indicators;
    if (plan_.description.version == 3) {
      instance_.call(functions_.count_states3, &states);
      instance_.call(functions_.count_indicators3, &setup_.guards);
    }
    course_.state.resize(states);
  }

  void restart(Time time) {
    const Time end = course_.time_event ? std::max(nearest_time(*course_.time_event), time) : never;
    course_.solver->restart(*this, time, course_.state, end);
    // The tape holds the steps alone, without what the restart itself has asked.
    course_.tape.clear();
    played_ = 0;
  }

  /// Leaves the FMU at the solver's stop.
  Stop accept(double time) {
    const std::span<const double> state = course_.solver->state_at(*this, course_.solver->stop());
    course_.state.assign(state.begin(), state.end());
    insist(place(time, course_.state));
    return plan_.abilities().needs_completed_step ? instance_.complete_step(time) : Stop{time};
  }

  /// Returns false if the FMU rejects the state. Rounding must not carry it past its time event.
  bool place(double time, std::span<const double> state) {
    instance_.call(functions_.set_time, std::min(time, course_.time_event.value_or(time)));
    return state.empty() ||
           instance_.attempt(functions_.set_states, state.data(), state.size()) != Status::discard;
  }

  void insist(bool placed) {
    if (!placed) instance_.fail(Status::discard, functions_.set_states.name);
  }

  void derivatives(double time, std::span<const double> state, std::span<double> rates) override {
    if (rates.empty() || play(time, rates)) return;
    const bool known = place(time, state) && instance_.attempt(functions_.get_derivatives, rates.data(),
                                                               rates.size()) != Status::discard;
    if (!known) std::ranges::fill(rates, NAN);
    if (!plan_.abilities().saves_state || course_.tape_is_full()) return;
    std::vector<double>& tape = course_.tape;
    tape.push_back(time);
    tape.insert(tape.end(), rates.begin(), rates.end());
    played_ = tape.size();
  }

  bool play(double time, std::span<double> rates) {
    std::vector<double>& tape = course_.tape;
    if (played_ + rates.size() >= tape.size() || tape[played_] != time) {
      tape.resize(played_);
      return false;
    }
    std::copy_n(&tape[played_ + 1], rates.size(), rates.begin());
    played_ += rates.size() + 1;
    return true;
  }

  void guards(double time, std::span<const double> state, std::span<double> values) override {
    insist(place(time, state));
    instance_.call(functions_.get_indicators, values.data(), values.size());
  }

  Instance& instance_;
  const Binary& functions_;
  const Plan& plan_;
  continuous::Setup setup_;
  bool counted_ = false;
  SolverCourse course_;
  /// How much of the tape this solver has been through.
  std::size_t played_ = 0;
};

}  // namespace

std::unique_ptr<Stepper> model_exchange(Instance& instance, const Plan& plan) {
  return std::make_unique<ModelExchange>(instance, plan);
}

}  // namespace simweft::fmu
