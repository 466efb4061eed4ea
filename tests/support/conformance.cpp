#include "support/conformance.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <map>
#include <set>

#include "simweft/core/convert.hpp"
#include "simweft/core/encoding.hpp"
#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/units.hpp"

namespace simweft::test {
namespace {

/// One step as a simulator took it.
struct ConformanceStep {
  Tag tag;
  bool imminent = false;
  std::vector<Message> inputs;
  std::vector<Message> outputs;
  Tag next;
};

void require(bool condition, const std::string& complaint) {
  if (!condition) throw Error(complaint);
}

void check_port_list(const std::vector<Port>& ports) {
  std::set<std::string> names;
  for (const Port& port : ports) {
    require(!port.name.empty() && names.insert(port.name).second,
            "a port's name is empty or taken: " + port.name);
    if (!port.type.unit.empty()) check_unit(port.type.unit);
  }
}

std::map<Tag, std::vector<Message>> inputs_by_tag(const std::vector<Stimulus>& inputs, const Ports& ports) {
  std::map<Tag, std::vector<Message>> by_tag;
  for (const Stimulus& input : inputs) {
    const auto port = std::ranges::find(ports.inputs, input.port, &Port::name);
    require(port != ports.inputs.end(), "there is no input port " + input.port);
    by_tag[{input.time, input.microstep}].push_back(
        {static_cast<std::uint32_t>(port - ports.inputs.begin()), conform(input.value, port->type)});
  }
  return by_tag;
}

/// Makes the step whose tag and inputs are given, and fills in the rest.
ConformanceStep take_step(Simulator& simulator, ConformanceStep step) {
  const std::string when = " at " + to_string(step.tag);
  const Message earlier{0, "earlier"};
  step.outputs = {earlier};
  if (step.imminent) simulator.output(step.tag, step.outputs);
  require(!step.outputs.empty() && step.outputs.front().value == earlier.value,
          "output() did not append" + when);
  step.outputs.erase(step.outputs.begin());
  for (const Message& message : step.outputs) {
    require(message.port < simulator.ports().outputs.size(), "it sent on a port that it lacks" + when);
    const Port& port = simulator.ports().outputs[message.port];
    require(conform(message.value, port.type) == message.value,
            fmt::format("{} on {} is not exactly {}{}", to_json(message.value), port.name,
                        to_string(port.type), when));
  }
  step.next = simulator.transition(step.tag, step.inputs);
  require(step.next == step.tag.after({}) || (step.next.time > step.tag.time && step.next.microstep == 0),
          fmt::format("the next event cannot be at {}{}", to_string(step.next), when));
  return step;
}

std::string step_text(const ConformanceStep& step) {
  std::string text;
  for (const Message& message : step.outputs)
    text += fmt::format("{}={} ", message.port, to_json(message.value));
  return text + "next " + to_string(step.next);
}

void repeat_step(Simulator& simulator, const ConformanceStep& expected, std::string_view situation) {
  const ConformanceStep step = take_step(simulator, expected);
  const auto same = [](const Message& a, const Message& b) { return a.port == b.port && a.value == b.value; };
  require(step.next == expected.next && std::ranges::equal(step.outputs, expected.outputs, same),
          fmt::format("{}, the step at {} gave\n  {}\nin place of\n  {}", situation, to_string(step.tag),
                      step_text(step), step_text(expected)));
}

struct ConformanceRun {
  Tag first;
  std::vector<ConformanceStep> steps;
};

ConformanceRun first_run(Simulator& simulator, const std::vector<Stimulus>& samples, Time until) {
  constexpr std::size_t most_steps = 10'000;
  const Ports ports = simulator.ports();
  check_port_list(ports.inputs);
  check_port_list(ports.outputs);
  auto inputs = inputs_by_tag(samples, ports);

  ConformanceRun run{simulator.start()};
  require(run.first.microstep == 0 && run.first.time >= Time{},
          "the first event is at " + to_string(run.first));
  for (Tag next = run.first;;) {
    const Tag tag = inputs.empty() ? next : std::min(next, inputs.begin()->first);
    if (tag.time > until || tag == never_tag) break;
    require(run.steps.size() < most_steps, "the run is too long for this check");
    run.steps.push_back(take_step(simulator, {tag, tag == next, inputs[tag]}));
    inputs.erase(tag);
    next = run.steps.back().next;
  }
  require(simulator.ports().inputs == ports.inputs && simulator.ports().outputs == ports.outputs,
          "its ports changed");
  simulator.finish();
  return run;
}

/// Two at once would disturb each other through global state, and moving between threads shows state that
/// belongs to a thread.
void check_twins(const SimulatorFactory& create, const ConformanceRun& run, Saves saves) {
  const auto plain = create();
  const auto saving = create();
  require(plain->start() == run.first && saving->start() == run.first, "a second one started differently");
  for (const ConformanceStep& step : run.steps) {
    std::async(std::launch::async, [&] { repeat_step(*plain, step, "in a second run"); }).get();
    require(saving->save().has_value() == (saves == Saves::yes),
            saves == Saves::yes ? "it did not save its state" : "it saved a state, though it is said not to");
    repeat_step(*saving, step, "after save()");
  }
  plain->finish();
  saving->finish();
}

void check_restoring(const SimulatorFactory& create, const ConformanceRun& run) {
  auto simulator = create();
  Tag next = simulator->start();
  for (const ConformanceStep& step : run.steps) {
    std::string bytes;
    encode(bytes, simulator->save().value());
    simulator.reset();
    simulator = create();
    std::string_view rest = bytes;
    const Tag restored = simulator->restore(decode(rest));
    require(restored == next, fmt::format("restored before the step at {}, its next event was at {}, not {}",
                                          to_string(step.tag), to_string(restored), to_string(next)));
    repeat_step(*simulator, step, "after restore()");
    next = step.next;
  }
  simulator->finish();
}

}  // namespace

std::vector<Emitted> drive(Simulator& simulator, const std::vector<Stimulus>& inputs, Time until) {
  std::vector<Emitted> sent;
  for (const ConformanceStep& step : first_run(simulator, inputs, until).steps) {
    for (const Message& message : step.outputs)
      sent.push_back({step.tag, simulator.ports().outputs[message.port].name, message.value});
  }
  return sent;
}

void check_conformance(const SimulatorFactory& create, const std::vector<Stimulus>& inputs, Time until,
                       Saves saves) {
  try {
    const ConformanceRun run = first_run(*create(), inputs, until);
    const auto is_silent = [](const ConformanceStep& step) { return step.outputs.empty(); };
    require(!std::ranges::all_of(run.steps, is_silent) || create()->ports().outputs.empty(),
            "it sent nothing, so these inputs show nothing");
    check_twins(create, run, saves);
    if (saves == Saves::yes) check_restoring(create, run);
  } catch (const std::exception& error) {
    ADD_FAILURE() << "the simulator does not conform: " << error.what();
  }
}

}  // namespace simweft::test
