#include "scenario_flags.hpp"

#include <filesystem>

namespace simweft::cli {

std::vector<Flag> scenario_flags(const std::vector<Flag>& more) {
  std::vector<Flag> flags{
      {"SCENARIO", "FILE", "The scenario, in TOML", Flag::Count::required},
      {"--set", "NAME=VALUE", "Change a parameter, or the key at a dotted path", Flag::Count::repeated},
      {"--seed", "N", "The seed, in place of run.seed"},
      {"--until", "TIME", "The end, such as \"30 d\", in place of run.until"},
  };
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

std::vector<Flag> running_flags(const std::string& threads_help, const std::vector<Flag>& more) {
  std::vector<Flag> flags = scenario_flags({
      {"-o,--output", "FILE", "The results file to add to (default: the scenario's name with .db)"},
      {"--threads", "N", threads_help},
      {"--mpi", "", "Under mpirun: share the work between the ranks"},
      {"--json", "", "Print one JSON object"},
  });
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

std::vector<Override> overrides_of(const Arguments& arguments) {
  std::vector<Override> overrides;
  Problems problems;
  for (const std::string& text : arguments.all("--set")) {
    problems.attempt({}, [&] { overrides.push_back(parse_override(text)); });
  }
  problems.throw_if_any();
  for (const std::string key : {"seed", "until"}) {
    const auto text = arguments.text("--" + key);
    if (text) overrides.push_back(make_override("run." + key, *text, "--" + key));
  }
  return overrides;
}

Scenario load_scenario(const Arguments& arguments, Monitor& monitor) {
  return {ScenarioFile(*arguments.text("SCENARIO")), overrides_of(arguments), monitor};
}

std::string results_path(const Arguments& arguments) {
  const std::filesystem::path scenario = *arguments.text("SCENARIO");
  return arguments.text("--output").value_or(scenario.stem().string() + ".db");
}

std::optional<unsigned> threads_of(const Arguments& arguments) {
  constexpr std::int64_t most_threads = 1024;
  const auto threads = arguments.integer("--threads", 1, most_threads);
  return threads ? std::optional(static_cast<unsigned>(*threads)) : std::nullopt;
}

}  // namespace simweft::cli
