#include "steering_flags.hpp"

#include "simweft/core/units.hpp"

namespace simweft::cli {

std::vector<Flag> steering_flags(std::vector<Flag> more) {
  more.insert(more.end(),
              {{"--realtime", "FACTOR", "Keep to the wall clock, at this many simulated seconds a second"},
               {"--paused", "", "Wait before the first step, for `simweft host` to resume the run"},
               {"--checkpoint", "FILE", "Save the run there at its end, and on Ctrl-C or SIGTERM"},
               {"--checkpoint-every", "TIME", "Also at each multiple of this simulated time"},
               {"--resume", "FILE", "Continue from this checkpoint"},
               {"--replay", "RESULTS", "Repeat the newest run of this file, with its hosts' inputs"},
               {"--replay-run", "N", "Repeat this run of that file instead"}});
  return more;
}

std::vector<Override> read_steering(const Arguments& arguments, RunOptions& options) {
  Steering& steering = options.steering;
  steering.paused = arguments.has("--paused");
  steering.checkpoint = arguments.text("--checkpoint").value_or("");
  Problems problems;
  if (const auto factor = arguments.text("--realtime")) {
    problems.attempt({"--realtime"}, [&] {
      const Amount amount = parse_amount(*factor);
      if (amount.number <= 0 || !amount.unit.empty()) throw Error("the factor is a number above zero");
      steering.speed = amount.number;
    });
  }
  if (const auto every = arguments.text("--checkpoint-every")) {
    problems.attempt({"--checkpoint-every"}, [&] {
      steering.every = parse_duration(*every);
      if (steering.every <= Duration{}) throw Error("the interval must be above zero");
      if (steering.checkpoint.empty()) throw Error("there is no file to write", "add --checkpoint FILE");
    });
  }
  const auto run = arguments.integer("--replay-run", 1);
  if (run && !arguments.has("--replay"))
    problems.add({"--replay-run"}, "there is no file to read", "add --replay RESULTS");
  problems.throw_if_any();

  const std::uint64_t replication = options.replication;
  std::vector<Override> overrides;
  if (const auto results = arguments.text("--replay")) overrides = replay_from(*results, run, options);
  if (const auto checkpoint = arguments.text("--resume")) {
    for (Override& change : resume_from(*checkpoint, options)) overrides.push_back(std::move(change));
  }
  if (arguments.has("--replication")) options.replication = replication;
  return overrides;
}

std::optional<TimeWindow> debug_window(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("--debug");
  if (!text) return std::nullopt;
  const std::size_t dots = text->find("..");
  const std::string from = text->substr(0, dots);
  const std::string to = dots == std::string::npos ? from : text->substr(dots + 2);
  TimeWindow window{{}, never};
  Problems problems;
  problems.attempt({"--debug"}, [&] {
    if (!from.empty()) window.from = parse_duration(from);
    if (!to.empty()) window.to = parse_duration(to);
    if (window.from > window.to) throw Error("the window ends before it starts");
  });
  problems.throw_if_any();
  return window;
}

}  // namespace simweft::cli
