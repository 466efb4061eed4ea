#include <fmt/format.h>

#include "console.hpp"
#include "scenario_flags.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft::cli {

Command check_command() {
  return {"check", "List every problem in a scenario, and run nothing", scenario_flags(),
          [](const Arguments& arguments) {
            Monitor monitor(print_log, catch_signals());
            Run(load_scenario(arguments, monitor), monitor).check();
            fmt::print("{}: no problems\n", *arguments.text("SCENARIO"));
            return finished;
          }};
}

}  // namespace simweft::cli
