#include <fmt/format.h>

#include "command.hpp"
#include "console.hpp"
#include "simweft/scenario/drafts.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft::cli {
namespace {

std::string describe_interface(const std::string& path) {
  Monitor monitor(print_log, catch_signals());
  const Scenario scenario(ScenarioFile(path), {}, monitor);
  const Run run(scenario, monitor);
  run.check();
  return draft_interface(scenario.settings(), run.scheme());
}

}  // namespace

Command describe_command() {
  return {"describe",
          "Show a model's parameters and ports, or list the models",
          {{"MODEL", "NAME", "A registered model, an FMU (.fmu), or a scenario (.toml) to draft formal data for",
            Flag::Count::repeated},
           {"--plugin", "FILE", "A shared library of more models", Flag::Count::repeated}},
          [](const Arguments& arguments) {
            const std::vector<std::string> names = arguments.all("MODEL");
            const bool is_scenario = names.size() == 1 && names.front().ends_with(".toml");
            fmt::print("{}", is_scenario ? describe_interface(names.front())
                                         : describe_models(arguments.all("--plugin"), names));
            return finished;
          }};
}

}  // namespace simweft::cli
