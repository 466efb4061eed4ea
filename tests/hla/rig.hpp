#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "fake_rti.hpp"
#include "simweft/core/json.hpp"
#include "simweft/scenario/run.hpp"

namespace simweft::test {

/// What a run is promised to give, however it is made.
struct Product {
  Outcome outcome;
  std::vector<std::string> measures;
  std::vector<std::string> rows;

  std::string error() const { return outcome.failure ? outcome.failure->what() : ""; }
  std::string summary() const {
    return fmt::format("{} {} {} {} {} {}\n{}", to_string(outcome.status), to_string(outcome.time),
                       outcome.digest, outcome.undelivered, error(), fmt::join(measures, " "),
                       fmt::join(rows, "\n"));
  }
};

/// Runs a scenario in one process, or as federates on `rti`. An Error that is thrown counts as a failure.
inline Product run_text(const std::string& text, FakeRti* rti = nullptr, std::vector<std::string> only = {},
                        const std::string& path = "test.toml") {
  Monitor monitor;
  const Scenario scenario(ScenarioFile(path, text), {}, monitor);
  RunOptions options;
  if (rti != nullptr) options.rti = {.only = std::move(only), .connect = [rti] { return rti->connect(); }};
  Product product;
  try {
    const auto [result, trace] = Run(scenario, monitor, options).execute();
    product.outcome = result.outcome;
    for (const Measured& measure : result.measures)
      product.measures.push_back(to_json(or_none(measure.value)));
    for (const Trace::Row& row : trace.rows) {
      product.rows.push_back(
          fmt::format("{} {} {}", to_string(row.tag), (*trace.ports)[row.port].path(), to_json(row.value)));
    }
  } catch (const Error&) {
    product.outcome = {.status = Status::failed, .failure = current_run_error({}, {})};
  }
  return product;
}

}  // namespace simweft::test
