#include "simweft/study/study.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis.hpp"
#include "console.hpp"
#include "scenario_flags.hpp"
#include "simweft/core/json.hpp"

namespace simweft::cli {
namespace {

using study::Estimate;
using study::Summary;

/// A table that is filled row by row, and whose columns are known by their headings.
class Sheet {
 public:
  void next_row() { ++rows_; }

  /// The columns that say what a row is come first, and are repeated where the table is too wide.
  void put_key(const std::string& heading, std::string text) { put(keys_, heading, std::move(text)); }

  void put_estimates(const std::vector<Estimate>& estimates) {
    for (const auto& [name, unit, values, nulls] : estimates) {
      const std::string heading = unit.empty() ? name : fmt::format("{} ({})", name, unit);
      if (measures_.size() == most_measures && find(measures_, heading) == measures_.end()) {
        cut_ = true;
      } else {
        put(measures_, heading, mean_text(values) + (nulls != 0 ? fmt::format(" ({} null)", nulls) : ""));
      }
    }
  }

  void print() const {
    std::size_t next = 0;
    do {
      std::vector<std::vector<std::string>> rows(rows_ + 1);
      std::size_t width = 0;
      for (const Column& column : keys_) width += append(column, rows);
      for (const std::size_t first = next;
           next < measures_.size() && (next == first || width + width_of(measures_[next]) <= page_width);) {
        width += append(measures_[next++], rows);
      }
      fmt::print("\n");
      print_table(rows);
    } while (next < measures_.size());
    if (cut_)
      fmt::print("\nThese are the first {} measures; --json and `simweft report` give all.\n", most_measures);
  }

 private:
  /// The heading, and then the cells.
  using Column = std::vector<std::string>;

  static constexpr std::size_t page_width = 120;
  static constexpr std::size_t most_measures = 60;

  static std::vector<Column>::iterator find(std::vector<Column>& columns, const std::string& heading) {
    return std::ranges::find_if(columns, [&](const Column& column) { return column.front() == heading; });
  }

  void put(std::vector<Column>& columns, const std::string& heading, std::string text) const {
    auto column = find(columns, heading);
    if (column == columns.end()) column = columns.insert(column, {heading});
    column->resize(rows_);
    column->push_back(std::move(text));
  }

  static std::size_t width_of(const Column& column) {
    return std::ranges::max(column, {}, &std::string::size).size() + 2;
  }

  static std::size_t append(const Column& column, std::vector<std::vector<std::string>>& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(i < column.size() ? column[i] : "");
    return width_of(column);
  }

  std::vector<Column> keys_;
  std::vector<Column> measures_;
  std::size_t rows_ = 0;
  bool cut_ = false;
};

std::string with_failed(const std::string& text, std::uint64_t failed) {
  return failed == 0 ? text : fmt::format("{} ({} failed)", text, failed);
}

void print_points(const Summary& summary) {
  Sheet sheet;
  for (std::size_t i = 0; i < summary.points.size(); ++i) {
    const Summary::Point& point = summary.points[i];
    sheet.next_row();
    sheet.put_key("point", std::to_string(i));
    sheet.put_key("runs",
                  with_failed(std::to_string(point.replications), point.failed) + (point.precise ? "" : "*"));
    for (const auto& [name, value] : point.factors.fields()) sheet.put_key(name, readable(value));
    sheet.put_estimates(point.measures);
  }
  sheet.print();
  if (!std::ranges::all_of(summary.points, &Summary::Point::precise)) {
    fmt::print("\n* Its intervals are wider than the study asks.\n");
  }
}

void print_differences(const Summary& summary) {
  if (summary.differences.empty()) return;
  Sheet sheet;
  for (const auto& [point, baseline, failed, measures] : summary.differences) {
    sheet.next_row();
    sheet.put_key("difference", with_failed(fmt::format("{} - {}", point, baseline), failed));
    sheet.put_estimates(measures);
  }
  sheet.print();
}

void print_summary(const Arguments& arguments, const Summary& summary) {
  std::uint64_t runs = 0;
  for (const Summary::Point& point : summary.points) runs += point.replications;
  if (arguments.has("--json")) {
    fmt::print("{}\n", to_json(describe(summary)));
  } else {
    fmt::print("study {} in {}: {} runs, means with 95% intervals\n", summary.analysis,
               results_path(arguments), runs);
    print_points(summary);
    print_differences(summary);
  }
  if (summary.failures.empty()) return;
  print_failures(arguments, summary.failures);
  print_error(
      fmt::format("{} of {} runs failed, and the means leave them out", summary.failures.size(), runs));
}

Exit study_scenario(const Arguments& arguments) {
  Summary summary;
  const auto analyse = [&](const auto&... input) {
    summary = study::run_study(input...);
    return summary.failures.empty() ? finished : failed;
  };
  return run_analysis(arguments, analyse, [&] { print_summary(arguments, summary); },
                      {{"points", Value::list({})}});
}

}  // namespace

Command study_command() {
  return {"study", "Replicate each design point of a scenario's [study], and give means with intervals",
          analysis_flags({{"--replications", "N", "The runs at each point, in place of study.replications"}}),
          study_scenario, assist_analysis};
}

}  // namespace simweft::cli
