#include "console.hpp"
#include "output.hpp"
#include "simweft/results/csv.hpp"

namespace simweft::cli {
namespace {

Exit export_results(const Arguments& arguments) {
  const ResultsReader results(*arguments.text("RESULTS"));
  CsvOptions options{
      .table = arguments.has("--measures") ? CsvOptions::Table::measures : CsvOptions::Table::trace,
      .wide = arguments.has("--wide"),
      .ports = arguments.all("--port")};
  for (const std::string& run : arguments.all("--run")) options.runs.push_back(whole_number("--run", run, 1));
  write_output(arguments.text("--output"), results,
               [&](std::ostream& out) { export_csv(results, options, out); });
  return finished;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write the recorded messages or the measures of a results file as CSV",
          {{"RESULTS", "FILE", "The results file", Flag::Count::required},
           {"-o,--output", "FILE", "The file to write (default: standard output)"},
           {"--run", "N", "Only this run (default: all)", Flag::Count::repeated},
           {"--port", "PATTERN", "Only these ports, such as \"basin.*\"", Flag::Count::repeated},
           {"--measures", "", "The measures, in place of the messages"},
           {"--wide", "", "A column for each port or measure"}},
          export_results};
}

}  // namespace simweft::cli
