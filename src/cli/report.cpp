#include "simweft/report/report.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "console.hpp"
#include "output.hpp"

namespace simweft::cli {
namespace {

Exit make_report(const Arguments& arguments) {
  const ResultsReader results(*arguments.text("RESULTS"));
  const ReportOptions options{.run = arguments.integer("--run", 1),
                              .analysis = arguments.integer("--analysis", 1),
                              .ports = arguments.all("--port")};
  if (options.run && options.analysis) throw InputError(Problem{{}, "give --run or --analysis, not both"});
  const std::string path =
      arguments.text("--output")
          .value_or(std::filesystem::path(results.path()).replace_extension(".html").string());
  write_output(path, results, [&](std::ostream& out) { write_report(results, options, out); });
  if (!arguments.has("--output")) fmt::print("{}\n", path);
  return finished;
}

}  // namespace

Command report_command() {
  return {"report",
          "Write a run, a study or a search as one HTML page",
          {{"RESULTS", "FILE", "The results file", Flag::Count::required},
           {"-o,--output", "FILE", "The file to write (default: the results file's name with .html)"},
           {"--run", "N", "This run alone (default: the newest run, with its study or search)"},
           {"--analysis", "N", "This study or search"},
           {"--port", "PATTERN", "Only these ports, such as \"basin.*\"", Flag::Count::repeated}},
          make_report};
}

}  // namespace simweft::cli
