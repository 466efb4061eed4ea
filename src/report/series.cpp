#include <cmath>
#include <map>

#include "curves.hpp"

namespace simweft::report {
namespace {

constexpr std::size_t most_series = 100;

/// A time series for each port that carries numbers, and for each number in the records of the others.
class SeriesCollector final : public Collector {
 public:
  explicit SeriesCollector(const Source& source)
      : source_(source),
        banded_(source.subject.analysis.has_value()),
        scale_(source.subject.end(), banded_ ? Band::slots : Outline::slots),
        ports_(source.ports.size()) {}

  bool begin_run(std::size_t point, const StoredRun& run) override {
    point_ = point;
    end_ = run.time;
    return point < most_drawn_points;
  }

  void take(const Row& row) override {
    if (source_.is_history[row.port]) return;
    // Records with an id or an entity speak of one thing after another, which makes no series.
    if (!field_of(row.value, "id").is_none() || !field_of(row.value, "entity").is_none()) return;
    std::string field;
    add(row, row.value, field);
  }

  void end_run() override {
    for (auto& fields : ports_) {
      for (auto& [field, series] : fields) {
        if (const auto band = series.bands.find(point_); band != series.bands.end())
          band->second.end_run(scale_.place(end_));
      }
    }
  }

  Field result() override {
    std::map<std::string, Value> sorted;
    const PortUnits units = port_units(*source_.subject.points.front().runs.front().info.provenance);
    for (std::size_t port = 0; port < ports_.size(); ++port) {
      for (const auto& [field, series] : ports_[port]) {
        const std::string name = source_.ports[port].path() + field;
        const auto unit = units.find(name);
        sorted[name] = Value::record(
            {{"name", name}, {"unit", unit != units.end() ? unit->second : ""}, {"lines", lines_of(series)}});
      }
    }
    std::vector<Value> all;
    all.reserve(sorted.size());
    for (const auto& [name, series] : sorted) all.push_back(series);
    return {
        "series",
        Value::record({{"all", Value::list(std::move(all))}, {"cut", cut_}, {"points", most_drawn_points}})};
  }

 private:
  struct Series {
    Outline outline;
    std::map<std::size_t, Band> bands;
  };

  /// `field` is the path to `value`, with a dot before each name.
  void add(const Row& row, const Value& value, std::string& field) {
    if (value.kind() == Kind::record) {
      const std::size_t length = field.size();
      for (const Field& inner : value.fields()) {
        add(row, inner.value, field.append(".").append(inner.name));
        field.resize(length);
      }
    }
    if (!value.is_number() || !std::isfinite(value.number())) return;
    auto& fields = ports_[row.port];
    auto found = fields.find(field);
    if (found == fields.end()) {
      cut_ = count_ == most_series;
      if (cut_) return;
      ++count_;
      found = fields.try_emplace(field).first;
    }
    if (banded_) {
      found->second.bands[point_].add(scale_.place(row.time), value.number());
    } else {
      found->second.outline.add(scale_.slot(row.time), row.time, value.number());
    }
  }

  Value lines_of(const Series& series) const {
    if (!banded_) return Value::list({Value::record(series.outline.describe())});
    std::vector<Value> lines;
    for (const auto& [point, band] : series.bands) {
      std::vector<Field> line = band.describe(scale_);
      line.push_back({"point", point});
      lines.push_back(Value::record(std::move(line)));
    }
    return Value::list(std::move(lines));
  }

  const Source& source_;
  bool banded_;
  Slots scale_;
  /// By port, then by field.
  std::vector<std::map<std::string, Series>> ports_;
  std::size_t count_ = 0;
  bool cut_ = false;
  std::size_t point_ = 0;
  Time end_;
};

}  // namespace

std::unique_ptr<Collector> collect_series(const Source& source) {
  return std::make_unique<SeriesCollector>(source);
}

}  // namespace simweft::report
