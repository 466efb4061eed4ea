#include "scenario_flags.hpp"

#include <filesystem>
#include <sstream>

#include "console.hpp"
#include "simweft/bus/ranks.hpp"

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
      {"--rti", "ADDRESS", "Run each simulator as a federate on this HLA RTI, such as rti://127.0.0.1:14321"},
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

ScenarioFile open_scenario(const Arguments& arguments) {
  ScenarioFile file(*arguments.text("SCENARIO"));
  if (arguments.ranks != nullptr && arguments.ranks->self() != 0) return file;
  for (Problem& warning : file.warnings(overrides_of(arguments))) {
    warning.message.insert(0, "warning: ");
    print_error(to_string(warning));
  }
  return file;
}

Scenario load_scenario(const Arguments& arguments, Monitor& monitor, std::vector<Override> earlier) {
  for (Override& change : overrides_of(arguments)) earlier.push_back(std::move(change));
  return {open_scenario(arguments), earlier, monitor};
}

std::optional<RtiOptions> rti_of(const Arguments& arguments) {
  const std::optional<std::string> address = arguments.text("--rti");
  RtiOptions rti{.address = address.value_or(""), .wants_results = arguments.has("--output")};
  for (const std::string& names : arguments.all("--only")) {
    std::istringstream list(names + ",");
    for (std::string name; std::getline(list, name, ',');) rti.only.push_back(name);
  }
  if (!address && !rti.only.empty())
    throw InputError({{"--only"}, "only a federate runs apart from the others", "add --rti ADDRESS"});
  if (address && arguments.has("--mpi"))
    throw InputError({{"--rti"}, "it does not go with --mpi", "leave out one of them"});
  return address ? std::optional(rti) : std::nullopt;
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
