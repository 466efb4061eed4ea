#include <fmt/format.h>

#include <algorithm>

#include "command.hpp"
#include "console.hpp"
#include "simweft/core/text.hpp"
#include "simweft/scenario/drafts.hpp"
#include "simweft/scenario/run.hpp"
#include "simweft/simulators/federation.hpp"

namespace simweft::cli {
namespace {

std::string describe_interface(const std::string& path) {
  Monitor monitor(print_log, catch_signals());
  const Scenario scenario(ScenarioFile(path), {}, monitor);
  const Run run(scenario, monitor);
  run.check();
  return draft_interface(scenario.settings(), run.scheme());
}

bool is_fom(const std::string& name) { return plain_name(name).ends_with(".xml"); }

}  // namespace

Command describe_command() {
  return {"describe",
          "Show a model's parameters and ports, or list the models",
          {{"MODEL", "NAME",
            "A registered model, an FMU (.fmu), FOM modules (.xml), or a scenario (.toml) to draft formal "
            "data for",
            Flag::Count::repeated},
           {"--class", "NAME", "A class of the FOM to draft a mapping for"},
           {"--plugin", "FILE", "A shared library of more models", Flag::Count::repeated}},
          [](const Arguments& arguments) {
            const std::vector<std::string> names = arguments.all("MODEL");
            if (!names.empty() && std::ranges::all_of(names, is_fom)) {
              const auto chosen = arguments.text("--class");
              fmt::print("{}",
                         chosen ? foreign::draft_mapping(names, *chosen) : foreign::list_classes(names));
              return finished;
            }
            if (arguments.has("--class"))
              throw InputError(Problem{{"--class"}, "this is for FOM modules (.xml) alone"});
            const bool is_scenario = names.size() == 1 && names.front().ends_with(".toml");
            fmt::print("{}", is_scenario ? describe_interface(names.front())
                                         : describe_models(arguments.all("--plugin"), names));
            return finished;
          }};
}

}  // namespace simweft::cli
