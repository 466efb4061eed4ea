// An FMU in this process, on the bus: each step reads all of its outputs into the digest. Recording is off.

#include "simweft/simulators/fmu.hpp"

#include "simweft/bus/bus.hpp"
#include "workloads.hpp"

namespace simweft::bench {

Figures step_fmu(const Arguments& arguments) {
  const Duration step = Duration(1ms) * arguments.number(2);
  const std::int64_t steps = arguments.number(3);
  Setting keys{.form = Setting::Form::table};
  keys.children.push_back({.single = arguments.words[1], .key = "file"});
  keys.children.push_back({.single = to_string(step), .key = "step"});
  Problems problems;
  Section section(keys, problems);
  InputFiles files(".");
  const std::unique_ptr<Blueprint> blueprint = read_fmu(section, files);
  problems.throw_if_any();

  Monitor monitor;
  CouplingScheme scheme;
  scheme.add("fmu", blueprint->create({"fmu", {}, step * steps, {}, monitor}), step);
  Bus bus(scheme, monitor, {});
  Timer timer;
  const Outcome outcome = bus.run(step * steps);
  if (outcome.failure) throw RunError(*outcome.failure);
  return {{"run_s", timer.lap()}, {"steps", steps}, {"digest", outcome.digest}};
}

}  // namespace simweft::bench
