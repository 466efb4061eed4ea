#include "console.hpp"
#include "output.hpp"
#include "scenario_flags.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft::cli {

Command graph_command() {
  return {"graph", "Write a scenario's simulators and links in Graphviz's DOT language",
          scenario_flags({{"-o,--output", "FILE", "The file to write (default: standard output)"}}),
          [](const Arguments& arguments) {
            Monitor monitor(print_log, catch_signals());
            const Run run(load_scenario(arguments, monitor), monitor);
            run.check();
            write_output(arguments.text("--output"), *run.info().provenance,
                         [&](std::ostream& out) { out << coupling_to_dot(run.info().provenance->coupling); });
            return finished;
          }};
}

}  // namespace simweft::cli
