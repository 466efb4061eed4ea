#include "console.hpp"
#include "output.hpp"
#include "scenario_flags.hpp"
#include "simweft/fom/generate.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft::cli {

Command fom_command() {
  return {"fom", "Write the HLA object model of a scenario's links and formal data",
          scenario_flags({{"-o,--output", "FILE", "The file to write (default: standard output)"}}),
          [](const Arguments& arguments) {
            Monitor monitor(print_log, catch_signals());
            const Scenario scenario = load_scenario(arguments, monitor);
            const Run run(scenario, monitor);
            run.check();
            write_output(arguments.text("--output"), *run.info().provenance, [&](std::ostream& out) {
              out << fom::to_xml(fom::generate(run.scheme(), scenario.classes()));
            });
            return finished;
          }};
}

}  // namespace simweft::cli
