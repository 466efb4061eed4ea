// The ring between child processes, which are this program again.

#include <fmt/format.h>

#include <filesystem>
#include <iostream>

#include "simweft/core/json.hpp"
#include "simweft/scenario/run.hpp"
#include "workloads.hpp"

namespace simweft::bench {

/// Speaks the process protocol: answers each token with the next number.
Figures relay(const Arguments& arguments) {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    const Value request = parse_json(line);
    const std::string& op = request.at("op").text();
    if (op == "stop") break;
    if (op == "init") {
      fmt::print(R"({{"inputs":{{"in":"int"}},"outputs":{{"out":"int"}},"next":{}}})", arguments.words[1]);
    } else {
      const std::int64_t token = op == "grant" ? 0 : request.at("x").items().back().items()[1].integer() + 1;
      fmt::print(R"({{"y":[["out",{}]],"next":null}})", token);
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  return {};
}

Figures ring_of_children(const Arguments& arguments) {
  const std::string text =
      fmt::format(R"(
    run.until = "{1} ms"
    record.ports = []
    links = [{{ from = "a.out", to = "b.in", delay = "1 ms" }}, {{ from = "b.out", to = "a.in", delay = "1 ms" }}]
    simulators.a = {{ kind = "process", command = [{0}, "relay", "0"] }}
    simulators.b = {{ kind = "process", command = [{0}, "relay", "null"] }}
    measures.hops = {{ max = "a.out" }}
  )",
                  to_json(std::filesystem::read_symlink("/proc/self/exe").string()), arguments.number(1));
  Monitor monitor;
  const RunResult result =
      Run(Scenario(ScenarioFile("ring.toml", text), {}, monitor), monitor).execute().result;
  if (result.outcome.failure) throw RunError(*result.outcome.failure);
  return {{"run_s", result.wall_seconds}, {"hops", or_none(result.measures.front().value)}};
}

}  // namespace simweft::bench
