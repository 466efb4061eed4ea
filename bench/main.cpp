#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

struct Workload {
  std::string_view name;
  std::vector<std::string_view> arguments;
  Figures (*run)(const Arguments&);
};

std::vector<Workload> workloads() {
  return {
      {"LI", {"WIDTH", "DEPTH", "INJECTIONS"}, devstone},
      {"HI", {"WIDTH", "DEPTH", "INJECTIONS"}, devstone},
      {"HO", {"WIDTH", "DEPTH", "INJECTIONS"}, devstone},
      {"HOmod", {"WIDTH", "DEPTH", "INJECTIONS"}, devstone},
      {"phold", {"NODES", "SECONDS"}, phold},
      {"life", {"SIDE", "GENERATIONS"}, life},
      {"grow", {"MEMBERS", "sync|async"}, grow},
      {"delays", {"MODELS", "EVENTS", "even|skewed|bimodal"}, delays},
      {"reschedule", {"MODELS", "SECONDS"}, reschedule},
      {"payload", {"MODELS", "SECONDS", "string|record"}, payload},
      {"fan-in", {"MODELS", "SECONDS"}, fan_in},
      {"churn", {"MODELS", "SECONDS"}, churn},
      {"radius", {"COMPONENTS"}, connect_by_radius},
      {"average", {"SIDE", "STEPS"}, average},
      {"ring", {"SIMULATORS", "HOPS"}, ring},
      {"ring-mpi", {"SIMULATORS", "HOPS"}, ring_mpi},
      {"ring-children", {"HOPS"}, ring_of_children},
      {"relay", {"0|null"}, relay},
      {"fan", {"SIMULATORS", "HOPS"}, fan},
      {"busy", {"THREADS", "STEPS", "DRAWS"}, busy},
      {"updates", {"ENTITIES", "PARTS", "UPDATES"}, updates},
      {"fmu", {"FILE", "STEP_MS", "STEPS"}, step_fmu},
      {"busy-mpi", {"STEPS", "DRAWS"}, busy_mpi},
      {"federates", {"SCENARIO", "UNTIL", "RTI"}, federates},
      {"record", {"RUNS", "ROWS", "numbers|records", "FILE"}, record},
      {"study", {"THREADS", "RUNS", "EVENTS", "FILE"}, replicate},
      {"ode", {"OSCILLATORS", "SECONDS", "cpp|scenario"}, ode},
  };
}

int run_workload(const Arguments& arguments) {
  std::string usage = "usage: simweft-bench WORKLOAD ARGS...\n";
  for (const Workload& workload : workloads()) {
    if (arguments.words.size() == workload.arguments.size() + 1 && arguments.words.front() == workload.name) {
      const Figures figures = workload.run(arguments);
      if (!figures.empty()) fmt::print("{}\n", to_json(Value::record(figures)));
      return 0;
    }
    usage += fmt::format("  {} {}\n", workload.name, fmt::join(workload.arguments, " "));
  }
  fmt::print(stderr, "{}", usage);
  return 2;
}

}  // namespace

std::int64_t Arguments::number(std::size_t position, std::int64_t least) const {
  const std::string& word = words.at(position);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size() || number < least) {
    throw Error(fmt::format("expected a whole number of at least {}, but got {}", least, in_quotes(word)));
  }
  return number;
}

}  // namespace simweft::bench

int main(int argc, char** argv) {
  try {
    return simweft::bench::run_workload({{argv + 1, argv + argc}});
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
