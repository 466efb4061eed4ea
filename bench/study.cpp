#include "simweft/study/study.hpp"

#include <fmt/format.h>

#include "workloads.hpp"

namespace simweft::bench {

// With no events, all of a replication's time is overhead.
Figures replicate(const Arguments& arguments) {
  const std::int64_t runs = arguments.number(2);
  const ScenarioFile file("study.toml", fmt::format(R"(
    run.until = "{} s"
    links = [{{ from = "arrivals.out", to = "desk.in" }}]
    simulators.arrivals = {{ kind = "devs", model = "std.Source", params = {{ interval = "1 s", distribution = "exponential" }} }}
    simulators.desk = {{ kind = "devs", model = "std.Server", params = {{ service = "0.8 s", distribution = "exponential" }} }}
    measures = {{ wait.mean = "desk.wait", present.time_mean = "desk.in_system" }}
    study.replications = {}
  )",
                                                    arguments.number(3, 0), runs));
  Timer timer;
  study::run_study(file, {},
                   {.results = arguments.words.at(4),
                    .fresh = true,
                    .threads = static_cast<unsigned>(arguments.number(1))});
  const double seconds = timer.lap();
  return {{"run_s", seconds}, {"runs", runs}, {"ms_a_run", 1000 * seconds / static_cast<double>(runs)}};
}

}  // namespace simweft::bench
