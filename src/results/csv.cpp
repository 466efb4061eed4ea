#include "simweft/results/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <ostream>
#include <utility>

#include "simweft/core/json.hpp"

namespace simweft {
namespace {

/// Writes cells by RFC 4180, in blocks.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  void text(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    const bool formula = first != std::string_view::npos && std::strchr("=+-@\t\r\n", text[first]) != nullptr;
    // Semicolons and tabs are quoted too, as some spreadsheets split on them.
    const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
    if (quoted) block_ += '"';
    if (formula) block_ += '\'';
    for (const char c : text) {
      if (c == '"') block_ += '"';
      block_ += c;
    }
    block_ += quoted ? "\"," : ",";
  }

  void cell(const Value& value) {
    if (value.kind() == Kind::string) return text(value.text());
    if (value.kind() == Kind::list || value.kind() == Kind::record) return text(to_json(value));
    if (value.kind() == Kind::real && !std::isfinite(value.number())) {
      block_ += fmt::to_string(value.number());
    } else if (!value.is_none()) {
      append_json(block_, value);
    }
    block_ += ',';
  }

  void cells(std::initializer_list<Value> values) {
    for (const Value& value : values) cell(value);
  }

  void end_row() {
    block_.back() = '\n';
    if (block_.size() >= std::size_t{1} << 16) flush();
  }

  void flush() {
    if (!out_.write(block_.data(), std::ssize(block_)).flush()) throw Error("cannot write the CSV file");
    block_.clear();
  }

 private:
  std::ostream& out_;
  std::string block_;
};

class TraceExport {
 public:
  TraceExport(const ResultsReader& results, const CsvOptions& options, std::span<const StoredRun> runs,
              CsvWriter& csv)
      : results_(results),
        runs_(runs),
        csv_(csv),
        ports_(results.ports()),
        chosen_(results.ports_matching(options.ports)) {
    for (const Trace::Port& port : ports_) paths_.push_back(port.path());
    dated_ = std::ranges::any_of(runs,
                                 [](const StoredRun& run) { return run.info.provenance->start.has_value(); });
  }

  void write_long() {
    header({"source", "port", "value", "unit"});
    for (const StoredRun& run : runs_) {
      const std::vector<std::string> units = units_in(run);
      for (ResultsReader::Cursor row = results_.trace(run.run); row.next();) {
        const std::uint32_t port = row.port();
        if (!chosen_[port]) continue;
        begin_row(run, row.tag());
        csv_.text(ports_[port].source);
        csv_.text(ports_[port].name);
        csv_.cell(row.value());
        csv_.text(units[port]);
        csv_.end_row();
      }
    }
  }

  /// A row for each tag, and one more whenever a port sends again at that tag.
  void write_wide() {
    const std::vector<std::uint32_t> columns = used_ports();
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const std::uint32_t port : columns) names.push_back(paths_[port]);
    header(names);
    std::vector<std::vector<Value>> sent(ports_.size());
    for (const StoredRun& run : runs_) {
      Tag tag;
      for (ResultsReader::Cursor row = results_.trace(run.run); row.next();) {
        if (!chosen_[row.port()]) continue;
        if (row.tag() != tag) write_tag(run, std::exchange(tag, row.tag()), columns, sent);
        sent[row.port()].push_back(row.value());
      }
      write_tag(run, tag, columns, sent);
    }
  }

 private:
  std::vector<std::string> units_in(const StoredRun& run) const {
    const PortUnits known = port_units(*run.info.provenance);
    std::vector<std::string> units;
    units.reserve(paths_.size());
    for (const std::string& path : paths_) units.push_back(known.contains(path) ? known.at(path) : "");
    return units;
  }

  /// The chosen ports that have any row, in the order of their names.
  std::vector<std::uint32_t> used_ports() const {
    std::vector<bool> used(ports_.size());
    for (const StoredRun& run : runs_) {
      for (ResultsReader::Cursor row = results_.trace(run.run); row.next();) used[row.port()] = true;
    }
    std::vector<std::uint32_t> columns;
    for (std::uint32_t port = 0; port < used.size(); ++port) {
      if (used[port] && chosen_[port]) columns.push_back(port);
    }
    std::ranges::sort(columns, {}, [&](std::uint32_t port) { return std::string_view(paths_[port]); });
    return columns;
  }

  void header(const std::vector<std::string>& rest) {
    csv_.cells({"run", "time_s"});
    if (dated_) csv_.text("date");
    csv_.text("microstep");
    for (const std::string& name : rest) csv_.text(name);
    csv_.end_row();
  }

  void begin_row(const StoredRun& run, Tag tag) {
    if (tag.time != written_time_ || &run != written_run_) {
      written_time_ = tag.time;
      written_run_ = &run;
      seconds_ = exact_seconds(tag.time);
      const std::optional<Date>& start = run.info.provenance->start;
      std::int64_t ns = 0;
      const bool has_date =
          start && !__builtin_add_overflow(start->time_since_epoch().count(), tag.time.ns(), &ns);
      date_ = has_date ? to_string(Date(std::chrono::nanoseconds(ns))) : "";
    }
    csv_.cell(run.run);
    csv_.text(seconds_);
    if (dated_) csv_.text(date_);
    csv_.cell(tag.microstep);
  }

  static std::string exact_seconds(Time time) {
    constexpr std::int64_t second = 1'000'000'000;
    if (time.ns() % second == 0) return std::to_string(time.ns() / second);
    const std::string text = fmt::format("{}.{:09}", time.ns() / second, time.ns() % second);
    return text.substr(0, text.find_last_not_of('0') + 1);
  }

  void write_tag(const StoredRun& run, Tag tag, std::span<const std::uint32_t> columns,
                 std::vector<std::vector<Value>>& sent) {
    std::size_t depth = 0;
    for (const std::uint32_t port : columns) depth = std::max(depth, sent[port].size());
    for (std::size_t i = 0; i < depth; ++i) {
      begin_row(run, tag);
      for (const std::uint32_t port : columns) csv_.cell(i < sent[port].size() ? sent[port][i] : Value());
      csv_.end_row();
    }
    for (const std::uint32_t port : columns) sent[port].clear();
  }

  const ResultsReader& results_;
  std::span<const StoredRun> runs_;
  CsvWriter& csv_;
  std::vector<Trace::Port> ports_;
  std::vector<bool> chosen_;
  std::vector<std::string> paths_;
  bool dated_ = false;

  /// The cells of the latest row's time, which the next often shares.
  const StoredRun* written_run_ = nullptr;
  Time written_time_;
  std::string seconds_;
  std::string date_;
};

/// Names in the order in which they first come.
struct CsvColumns {
  std::vector<std::string> names;
  std::map<std::string, std::size_t> positions;

  void add(const std::string& name) {
    if (positions.try_emplace(name, names.size()).second) names.push_back(name);
  }
};

void export_measures(std::span<const StoredRun> runs, bool wide, CsvWriter& csv) {
  CsvColumns factors;
  CsvColumns measures;
  for (const StoredRun& run : runs) {
    for (const Field& factor : run.info.factors.fields()) factors.add(factor.name);
    for (const Measured& measure : run.measures) measures.add(measure.name);
  }
  csv.cells({"run", "status", "seed", "replication"});
  for (const std::string& name : factors.names) csv.text(name);
  for (const std::string& name : wide ? measures.names : std::vector<std::string>{"name", "value", "unit"})
    csv.text(name);
  csv.end_row();

  const auto begin_row = [&](const StoredRun& run) {
    csv.cells({run.run, std::string(status_word(run)), run.info.seed, run.info.replication});
    for (const std::string& name : factors.names) {
      const Value* value = run.info.factors.find(name);
      csv.cell(value != nullptr ? *value : Value());
    }
  };
  for (const StoredRun& run : runs) {
    std::vector<Value> row(wide ? measures.names.size() : 0);
    for (const Measured& measure : run.measures) {
      const Value value = or_none(measure.value);
      if (wide) {
        row[measures.positions.at(measure.name)] = value;
        continue;
      }
      begin_row(run);
      csv.cells({measure.name, value, measure.unit});
      csv.end_row();
    }
    if (!wide) continue;
    begin_row(run);
    for (const Value& value : row) csv.cell(value);
    csv.end_row();
  }
}

}  // namespace

void export_csv(const ResultsReader& results, const CsvOptions& options, std::ostream& out) {
  const ResultsReader::Snapshot snapshot(results);
  std::vector<StoredRun> runs = options.runs.empty() ? results.runs() : std::vector<StoredRun>{};
  for (const std::int64_t number : options.runs) runs.push_back(results.run(number));
  CsvWriter csv(out);
  if (options.table == CsvOptions::Table::measures) {
    export_measures(runs, options.wide, csv);
  } else {
    TraceExport trace(results, options, runs, csv);
    options.wide ? trace.write_wide() : trace.write_long();
  }
  csv.flush();
}

}  // namespace simweft
