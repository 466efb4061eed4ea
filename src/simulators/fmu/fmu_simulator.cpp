#include "fmu_simulator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"
#include "stepper.hpp"

namespace simweft::fmu {
namespace {

/// Rounds of one event that share a microstep, so that its outputs are not late for other stepped simulators.
/// Each further round takes a microstep of its own, and the bus ends those that never settle.
constexpr int rounds_at_once = 100;

/// Reads all outputs with one call for each type.
class OutputReader {
 public:
  explicit OutputReader(const std::vector<Slot>& slots) : slots_(slots), offsets_(slots.size()) {
    std::map<Scalar, std::vector<std::size_t>> ports_by_type;
    for (std::size_t port = 0; port < slots.size(); ++port)
      ports_by_type[slots[port].variable->scalar].push_back(port);
    for (const auto& [scalar, ports] : ports_by_type) {
      Group group{scalar, {}, elements_.size()};
      for (const std::size_t port : ports) {
        group.references.push_back(slots[port].variable->reference);
        offsets_[port] = group.first + group.count;
        group.count += slots[port].size;
      }
      elements_.resize(group.first + group.count);
      groups_.push_back(std::move(group));
    }
  }

  void read(Instance& instance, std::vector<Message>& outputs) {
    for (const auto& [scalar, references, first, count] : groups_) {
      instance.get(scalar, references, std::span(elements_).subspan(first, count));
    }
    for (std::uint32_t port = 0; port < slots_.size(); ++port) {
      outputs.push_back({port, slots_[port].assemble(elements_.data() + offsets_[port])});
    }
  }

 private:
  struct Group {
    Scalar scalar;
    std::vector<std::uint32_t> references;
    std::size_t first = 0;
    std::size_t count = 0;
  };

  const std::vector<Slot>& slots_;
  std::vector<std::size_t> offsets_;
  std::vector<Group> groups_;
  std::vector<Value> elements_;
};

/// Where a simulator stands, apart from the FMU's own state.
struct Course {
  /// The FMU's time in seconds as it was told, and as it said. They differ in one with a fixed inner step.
  double time = 0;
  double own_time = 0;
  std::optional<double> time_event;
  /// The next step on the bus, and the FMU's time there.
  Time next;
  std::uint64_t next_microstep = 0;
  double next_time = 0;
  /// Whether the FMU has yet to be moved there.
  bool behind = false;
  bool event_due = false;
  bool in_event = false;
  bool terminating = false;
  bool terminated = false;
  /// Why the FMU failed on its way to the next step. It is reported there, so that earlier results stay.
  std::optional<std::string> failure;
  std::string hint;
  /// The latest value of each input port.
  std::vector<Value> inputs;
  SIMWEFT_FIELDS(time, own_time, time_event, next, next_microstep, next_time, behind, event_due, in_event,
                 terminating, terminated, failure, hint, inputs)
};

/// Inputs come only at multiples of the step. So once it has those of one step, an FMU that may stop early is
/// moved ahead at once, which tells when its next outputs are due, and it never has to go back.
class FmuSimulator final : public Simulator {
 public:
  FmuSimulator(const Plan& plan, const Binary& binary, Monitor& monitor, const std::string& name)
      : plan_(plan),
        step_(plan.choices.step),
        instance_(plan, binary, monitor, name),
        stepper_(plan.choices.model_exchange ? model_exchange(instance_, plan) : co_simulation(instance_)),
        reader_(plan.outputs) {
    course_.inputs.resize(plan.inputs.size());
    set_start_values();
  }

  const Ports& ports() const override { return plan_.ports; }

  Tag start() override {
    instance_.initialize();
    course_.in_event = plan_.uses_events();
    return {};
  }

  void output(Tag tag, std::vector<Message>& outputs) override {
    if (course_.failure) throw Error(*course_.failure, course_.hint);
    if (course_.behind) advance();
    const bool fresh = tag.microstep == 0 || course_.event_due;
    if (std::exchange(course_.event_due, false) && !course_.terminating) enter_event();
    if (course_.in_event) settle(fresh ? rounds_at_once : 1);
    if (!course_.in_event || course_.terminating) reader_.read(instance_, outputs);
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    if (course_.terminated) return never_tag;
    if (!inputs.empty() && !course_.terminating) take(tag, inputs);
    if (course_.terminating) {
      terminate();
      instance_.log(fmt::format("the FMU ended its simulation at {}", to_string(tag.time)));
      return never_tag;
    }
    if (course_.in_event) return schedule(tag, tag.time);
    aim(tag);
    if (course_.behind && plan_.may_stop_early()) look_ahead(tag);
    return next_event();
  }

  void finish() override {
    if (!course_.terminated && !course_.failure) terminate();
  }

  std::optional<Value> save() override {
    if (!plan_.abilities().saves_state) return std::nullopt;
    const bool alive = !course_.terminated && !course_.failure;
    return Value::record({{"course", to_value(course_)}, {"fmu", alive ? stepper_->save() : Value()}});
  }

  Tag restore(const Value& state) override {
    if (!plan_.abilities().saves_state) throw Error("the FMU cannot take up a saved state");
    // Not every FMU's state includes its mode, so it is first led to the one in which it was saved.
    start();
    const auto saved = from_value<Course>(state.at("course"));
    check_saved(saved.inputs.size() == course_.inputs.size(), "the FMU's inputs");
    if (course_.in_event && !saved.in_event) settle(rounds_at_once);
    course_ = saved;
    if (!state.at("fmu").is_none()) stepper_->restore(state.at("fmu"));
    return course_.terminated ? never_tag : next_event();
  }

 private:
  void set_start_values() {
    const auto set_each = [&](auto wanted) {
      for (const auto& [position, value] : plan_.choices.starts) {
        const Variable& variable = plan_.description.variables[position];
        if (wanted(variable)) instance_.set(plan_.slot_of(variable), value);
      }
    };
    const auto is_structural = [&](const Choices::Start& start) {
      return plan_.description.variables[start.variable].is_structural();
    };
    if (std::ranges::any_of(plan_.choices.starts, is_structural)) {
      instance_.call(instance_.functions().enter_configuration3);
      set_each([](const Variable& variable) { return variable.is_structural(); });
      instance_.call(instance_.functions().exit_configuration3);
    }
    set_each(
        [](const Variable& variable) { return !variable.is_structural() && variable.causality != "input"; });
  }

  void take(Tag tag, std::span<const Message> inputs) {
    if (tag != next_event() || tag.microstep != 0 || tag.time.ns() % step_.ns() != 0) {
      throw Error("an input came between two steps", "put the FMU on the bus with its own step");
    }
    const bool was_in_event = course_.in_event;
    for (const auto& [port, value] : inputs) {
      const Slot& slot = plan_.inputs[port];
      if (plan_.uses_events()) {
        // An event costs a solver its history, so a repeated value causes none.
        if (std::exchange(course_.inputs[port], value) == value) continue;
        // In model exchange, any jump may carry an event indicator across zero.
        if (plan_.choices.model_exchange || slot.variable->variability != "continuous") enter_event();
      }
      instance_.set(slot, value);
    }
    if (course_.in_event && !was_in_event) settle(rounds_at_once);
  }

  void enter_event() {
    if (!std::exchange(course_.in_event, true)) instance_.call(instance_.functions().enter_event_mode);
  }

  void settle(int rounds) {
    Update update{.again = true};
    while (update.again && !update.terminate && rounds-- > 0) update = instance_.update();
    course_.terminating = update.terminate;
    if (update.again || update.terminate) return;
    if (update.next_time && std::isnan(*update.next_time))
      throw Error("the time of the FMU's next event is NaN");
    course_.time_event = update.next_time;
    // An FMU that lags behind its event will ask for it when it gets there.
    if (update.next_time <= course_.time && update.next_time > course_.own_time) course_.time_event.reset();
    course_.in_event = false;
    stepper_->resume(course_.time, course_.time_event);
  }

  /// Plans for the end of the step, or for a time event before that.
  void aim(Tag now) {
    const Time end = plan_.end_of_step(now.time);
    const std::optional<double> event = course_.time_event;
    // Half a nanosecond more, so that an event which rounds to the end of the step is part of that step.
    course_.event_due = event && *event < end.seconds() + 0.5e-9;
    course_.next_time = course_.event_due ? *event : end.seconds();
    course_.behind = course_.next_time > course_.time;
    schedule(now, course_.event_due ? std::min(seconds(std::max(*event, 0.0)), end) : end);
  }

  void advance() {
    const double from = course_.time;
    const double to = course_.next_time;
    double length = step_.seconds();
    // A whole step has the same length each time, to the last bit, as an FMU with a fixed step demands.
    if (course_.event_due || from != (course_.next - step_).seconds()) {
      length = to - from;
      if (from + length < to) length = std::nextafter(length, HUGE_VAL);
    }
    const Stop stop = stepper_->advance(from, to, length);
    const bool early = stop.early && plan_.may_stop_early() && stop.time < to - 0.5e-9;
    course_.behind = false;
    course_.time = early ? stop.time : to;
    course_.own_time = stop.time;
    course_.event_due = plan_.uses_events() && (stop.event || (course_.event_due && !early));
    course_.terminating = stop.terminate;
  }

  void look_ahead(Tag now) {
    try {
      advance();
      if (course_.time < course_.next_time) schedule(now, seconds(std::max(course_.time, 0.0)));
    } catch (const Error&) {
      const Error error = current_failure();
      course_.failure = error.message();
      course_.hint = error.hint();
    }
  }

  Tag schedule(Tag now, Time time) {
    course_.next = std::max(time, now.time);
    course_.next_microstep = time > now.time ? 0 : now.microstep + 1;
    return next_event();
  }

  Tag next_event() const { return {course_.next, course_.next_microstep}; }

  void terminate() {
    course_.terminated = true;
    instance_.call(instance_.functions().terminate);
  }

  const Plan& plan_;
  const Duration step_;
  Instance instance_;
  std::unique_ptr<Stepper> stepper_;
  OutputReader reader_;
  Course course_;
};

}  // namespace

Error current_failure() {
  try {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const RunError&) {
    throw;
  } catch (const Error& error) {
    return error;
  }
}

std::unique_ptr<Simulator> make_simulator(const Plan& plan, const Binary& binary, Monitor& monitor,
                                          const std::string& name) {
  return std::make_unique<FmuSimulator>(plan, binary, monitor, name);
}

}  // namespace simweft::fmu
