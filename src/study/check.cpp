#include "search_plan.hpp"
#include "study_plan.hpp"

namespace simweft::study {

void check(const ScenarioFile& file, std::span<const Override> overrides, const Options& options) {
  Laboratory laboratory(file, overrides, options, Laboratory::Starting::must_succeed);
  std::optional<StudyPlan> study;
  std::optional<SearchPlan> search;
  const Scenario scenario = laboratory.read([&](const Setting& settings, Problems& problems) {
    if (settings.find("study") != nullptr) study = read_study(settings, overrides, problems);
    if (settings.find("solve") != nullptr) search = read_search(settings, overrides, problems);
  });
  Monitor monitor(options.log, options.stop);
  Run(scenario, monitor).check();

  Problems problems;
  if (study) problems.attempt({file.path()}, [&] { prepare_study(*study, laboratory); });
  if (search) problems.attempt({file.path()}, [&] { prepare_search(*search, laboratory); });
  monitor.poll();
  problems.throw_if_any();
}

}  // namespace simweft::study
