#include "simweft/study/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis.hpp"
#include "console.hpp"
#include "scenario_flags.hpp"
#include "simweft/core/json.hpp"

namespace simweft::cli {
namespace {

void print_visits(const study::Solution& solution) {
  std::vector<study::Crossing::Visit> visits = solution.crossing.path;
  if (visits.empty()) return;
  std::ranges::stable_sort(visits, {}, &study::Crossing::Visit::value);
  std::vector<std::vector<std::string>> rows{
      {solution.vary, "runs", solution.measure, solution.cases.size() > 1 ? "case" : ""}};
  for (const auto& [value, case_number, responses] : visits) {
    rows.push_back({fmt::format("{:.12g} {}", value, solution.question.range.unit),
                    std::to_string(responses.count()), mean_text(responses),
                    study::label(solution.cases[case_number])});
  }
  print_table(rows);
  fmt::print("\n");
}

void print_solution(const Arguments& arguments, const study::Solution& solution) {
  if (arguments.has("--json")) {
    fmt::print("{}\n", to_json(describe(solution)));
    if (!solution.found() || !solution.crossing.precise || solution.crossing.turns)
      print_error(verdict(solution));
  } else {
    fmt::print("search {} in {}: {} runs\n\n", solution.analysis, results_path(arguments),
               solution.crossing.runs);
    print_visits(solution);
    fmt::print("{}\n", verdict(solution));
  }
  if (solution.failure) print_failures(arguments, {&*solution.failure, 1});
}

Exit solve_scenario(const Arguments& arguments) {
  study::Solution solution;
  const auto analyse = [&](const auto&... input) {
    solution = study::solve(input...);
    return solution.found() ? finished : failed;
  };
  return run_analysis(arguments, analyse, [&] { print_solution(arguments, solution); },
                      {{"value"}, {"low"}, {"high"}, {"unit"}, {"runs"}});
}

}  // namespace

Command solve_command() {
  return {"solve", "Find the value at which a measure starts to meet the target of a scenario's [solve]",
          analysis_flags(), solve_scenario, assist_analysis};
}

}  // namespace simweft::cli
