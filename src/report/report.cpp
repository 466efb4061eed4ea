#include "simweft/report/report.hpp"

#include <fmt/format.h>

#include <ostream>

#include "collector.hpp"
#include "simweft/core/json.hpp"

namespace simweft {
namespace {

constexpr std::string_view page_html =
#include "page_html.inc"
    ;
constexpr std::string_view page_css =
#include "page_css.inc"
    ;
constexpr std::string_view page_js =
#include "page_js.inc"
    ;
constexpr std::string_view chart_js =
#include "chart_js.inc"
    ;

std::vector<std::unique_ptr<report::Collector>> make_collectors(const report::Source& source) {
  std::vector<std::unique_ptr<report::Collector>> collectors;
  collectors.push_back(report::collect_series(source));
  collectors.push_back(report::collect_tracks(source));
  collectors.push_back(report::collect_switches(source));
  collectors.push_back(report::collect_networks(source));
  collectors.push_back(report::collect_messages(source));
  return collectors;
}

/// A record or a list from its JSON text, and anything else as it is.
Value unpacked(const Value& stored) {
  if (stored.kind() != Kind::string || !(stored.text().starts_with('{') || stored.text().starts_with('[')))
    return stored;
  try {
    return parse_json(stored.text());
  } catch (const Error&) {
    return stored;
  }
}

void scan_run(ResultsReader::Cursor cursor, const std::vector<bool>& chosen,
              std::span<report::Collector* const> takers) {
  while (cursor.next()) {
    const std::uint32_t port = cursor.port();
    if (!chosen[port]) continue;
    const report::Row row{port, cursor.tag().time, unpacked(cursor.value())};
    for (report::Collector* taker : takers) taker->take(row);
  }
  for (report::Collector* taker : takers) taker->end_run();
}

Value page_data(const ResultsReader& results, const ReportOptions& options) {
  const ResultsReader::Snapshot snapshot(results);
  const report::Subject subject = report::load_subject(results, options);
  const std::vector<bool> chosen = results.ports_matching(options.ports);
  const report::Source source(subject, results.ports());
  const auto collectors = make_collectors(source);
  for (std::size_t point = 0; point < subject.points.size(); ++point) {
    for (const StoredRun& run : subject.points[point].runs) {
      std::vector<report::Collector*> takers;
      for (const auto& collector : collectors) {
        if (subject.counts(run) && collector->begin_run(point, run)) takers.push_back(collector.get());
      }
      if (!takers.empty()) scan_run(results.trace(run.run), chosen, takers);
    }
  }
  std::vector<Field> data = report::describe(subject);
  for (const auto& collector : collectors) data.push_back(collector->result());
  return Value::record(std::move(data));
}

/// JSON without a `<`, which is all that could end or confuse the script element that holds it.
std::string json_for_html(const Value& value) {
  std::string text;
  for (const char c : to_json(value)) c == '<' ? text += "\\u003c" : text += c;
  return text;
}

}  // namespace

void write_report(const ResultsReader& results, const ReportOptions& options, std::ostream& out) {
  out << fmt::format(fmt::runtime(page_html), fmt::arg("css", page_css), fmt::arg("chart_js", chart_js),
                     fmt::arg("page_js", page_js),
                     fmt::arg("data", json_for_html(page_data(results, options))));
  if (!out.flush()) throw Error("cannot write the report");
}

}  // namespace simweft
