#include <fmt/format.h>

#include "console.hpp"
#include "scenario_flags.hpp"
#include "simweft/study/options.hpp"

namespace simweft::cli {

Command check_command() {
  return {"check", "List every problem in a scenario, and run nothing", scenario_flags(),
          [](const Arguments& arguments) {
            study::check(open_scenario(arguments), overrides_of(arguments),
                         {.log = print_log, .stop = catch_signals()});
            fmt::print("{}: no problems\n", *arguments.text("SCENARIO"));
            return finished;
          }};
}

}  // namespace simweft::cli
