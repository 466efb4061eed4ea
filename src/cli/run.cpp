#include "simweft/scenario/run.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "console.hpp"
#include "precedent.hpp"
#include "scenario_flags.hpp"
#include "simweft/core/json.hpp"
#include "simweft/steering/remote.hpp"
#include "steering_flags.hpp"

namespace simweft::cli {
namespace {

/// To about four digits, in the largest unit that `scale` reaches.
std::string rough_time(Time time, Time scale) {
  const std::pair<Duration, const char*> units[] = {{24h, "d"}, {1h, "h"}, {1min, "min"}};
  for (const auto& [unit, name] : units) {
    if (scale >= unit * 3) return fmt::format("{:.1f} {}", time.seconds() / unit.seconds(), name);
  }
  return fmt::format("{:.4g} s", time.seconds());
}

/// Says how far the run has come, and whom it waits for once it stands still.
class RunProgress {
 public:
  RunProgress(const Monitor& monitor, Time until) : monitor_(monitor), until_(until) {}

  std::string operator()(double seconds) {
    const auto [time, simulator] = monitor_.progress();
    const bool stalled = std::exchange(last_, time) == time && !simulator.empty();
    const double share = until_ > Time{} ? time.seconds() / until_.seconds() : 0;
    return fmt::format("at {} of {} ({:.0f}%){}", rough_time(time, until_), rough_time(until_, until_),
                       std::floor(100 * share),
                       stalled ? ", waiting for " + simulator : time_left(share, seconds));
  }

 private:
  const Monitor& monitor_;
  Time until_;
  Time last_;
};

void print_run_json(const Run::Stored& stored) {
  const Outcome& outcome = stored.result.outcome;
  std::vector<Field> measures;
  measures.reserve(stored.result.measures.size());
  for (const Measured& measure : stored.result.measures)
    measures.push_back({measure.name, or_none(measure.value)});
  std::vector<Field> fields{{"status", std::string(to_string(outcome.status))},
                            {"run", stored.run == 0 ? Value() : Value(stored.run)},
                            {"time_ns", outcome.time.ns()},
                            {"digest", outcome.digest},
                            {"undelivered", outcome.undelivered},
                            {"measures", Value::record(std::move(measures))}};
  if (outcome.failure) fields.push_back({"error", outcome.failure->message()});
  fmt::print("{}\n", to_json(Value::record(std::move(fields))));
}

void print_run_text(const Run::Stored& stored, const std::string& path) {
  const Outcome& outcome = stored.result.outcome;
  if (stored.run == 0 && outcome.status != Status::finished) return;
  if (stored.run != 0) fmt::print("run {} in {}: ", stored.run, path);
  fmt::print("{} at {}", to_string(outcome.status), to_string(outcome.time));
  if (outcome.undelivered != 0) fmt::print(", {} undelivered", outcome.undelivered);
  fmt::print("{}\n", outcome.status == Status::finished ? ", digest " + outcome.digest : "");
  std::vector<std::vector<std::string>> rows;
  constexpr std::size_t most_groups = 100;
  std::string_view latest;
  std::size_t groups = 0;
  bool cut = false;
  for (const Measured& measure : stored.result.measures) {
    const std::string_view name = std::string_view(measure.name).substr(0, measure.name.find('['));
    groups = std::exchange(latest, name) == name ? groups + 1 : 1;
    cut |= groups > most_groups;
    if (groups > most_groups) continue;
    rows.push_back(
        {"", measure.name, readable(or_none(measure.value)) + (measure.value ? " " + measure.unit : "")});
  }
  print_table(rows);
  if (cut) {
    fmt::print(
        "\nThese are the first {} groups of each measure; --json and `simweft export --measures` give all.\n",
        most_groups);
  }
}

RunOptions run_options(const Arguments& arguments) {
  const RunOptions options{
      .replication = static_cast<std::uint64_t>(arguments.integer("--replication", 0).value_or(0)),
      .threads = threads_of(arguments).value_or(1),
      .ranks = arguments.ranks,
      .debug = debug_window(arguments),
      .rti = rti_of(arguments),
      .checks_outside = true};
  if (options.rti && options.threads > 1)
    throw InputError({{"--threads"}, "each federate has one thread of its own", "leave out --threads"});
  if (options.ranks != nullptr && options.threads > 1) {
    throw InputError(
        {{"--threads"}, "a run with --mpi has one thread on each rank", "start more ranks instead"});
  }
  if ((options.ranks != nullptr || options.rti) && options.debug) {
    throw InputError({{"--debug"},
                      "a debug trace is kept in one process",
                      fmt::format("leave out {}: the result is the same", options.rti ? "--rti" : "--mpi")});
  }
  return options;
}

void assist_run(const Arguments& arguments) {
  Monitor monitor(print_log, catch_signals());
  RunOptions options = run_options(arguments);
  const Scenario scenario = load_scenario(arguments, monitor, read_steering(arguments, options));
  Run(scenario, monitor, options).execute();
}

/// Most runs never see a host, so one that cannot listen goes on unless it is to wait for one.
void let_hosts_attach(Helm& helm, std::optional<HelmServer>& server, Steering& steering) {
  try {
    server.emplace(helm);
    steering.helm = &helm;
  } catch (const Error& error) {
    if (steering.paused) throw;
    print_error(error.what());
  }
}

Run::Stored make_run(const Arguments& arguments) {
  Monitor monitor(print_log, catch_signals());
  RunOptions options = run_options(arguments);
  const Scenario scenario = load_scenario(arguments, monitor, read_steering(arguments, options));
  const Precedent precedent(arguments, options.steering);
  for (const std::string& warning : precedent.warnings(scenario.provenance()))
    print_error("warning: " + warning);
  Helm helm;
  std::optional<HelmServer> server;
  if (options.ranks == nullptr && !options.rti) let_hosts_attach(helm, server, options.steering);
  const ProgressLine progress(RunProgress(monitor, scenario.provenance().until));
  // The file is opened only once the input is known to be good, and outlives the run that streams to it.
  std::optional<ResultsWriter> writer;
  Run run(scenario, monitor, options);
  if (const auto keeper = run.keeper()) {
    print_error(fmt::format("the {} writes the results file", *keeper));
    return {.result = run.execute().result};
  }
  Run::Stored stored = run.execute(writer.emplace(results_path(arguments), &monitor));
  if (const auto verdict = precedent.verdict(stored.result.outcome)) print_error(*verdict);
  return stored;
}

/// A failure that the results file could not keep, as on a full disk, is still the run's outcome.
Run::Stored make_run_or_fail(const Arguments& arguments) {
  try {
    return make_run(arguments);
  } catch (const InputError&) {
    throw;
  } catch (const Interrupted&) {
    return {.result = {.outcome = {.status = Status::interrupted}}};
  } catch (...) {
    return {.result = {.outcome = {.status = Status::failed, .failure = current_run_error({}, {})}}};
  }
}

Exit run_scenario(const Arguments& arguments) {
  const Run::Stored stored = make_run_or_fail(arguments);
  const Outcome& outcome = stored.result.outcome;
  if (outcome.failure) print_error(outcome.failure->what());
  if (arguments.has("--json")) {
    print_run_json(stored);
  } else {
    print_run_text(stored, results_path(arguments));
  }
  return exit_for(outcome.status);
}

}  // namespace

Command run_command() {
  return {
      "run", "Run a scenario once, and add the run to a results file",
      running_flags(
          "How many simulators may work at the same time (default: 1)",
          steering_flags(
              {{"--replication", "N", "Draw the random numbers of this replication of a study"},
               {"--only", "NAME", "With --rti: run only this simulator or group here", Flag::Count::repeated},
               {"--debug", "FROM..TO", "Print and keep the deliveries, drops and states at these times"}})),
      run_scenario, assist_run};
}

}  // namespace simweft::cli
