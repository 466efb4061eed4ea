#include <array>
#include <map>

#include "collector.hpp"

namespace simweft::report {
namespace {

/// In all runs together, for refusals and for the others each.
constexpr std::size_t most_listed_switches = 50'000;
constexpr std::size_t timeline_slots = 300;
/// A host may label each request anew. Past this many lanes, new origins share one for each cause and
/// verdict.
constexpr std::size_t most_lanes = 16;

/// The switches with one cause, origin and verdict.
struct Lane {
  std::size_t position = 0;
  std::map<std::size_t, std::uint64_t> counts_by_slot;
};

/// The switches of one run.
struct SwitchLog {
  std::size_t point = 0;
  std::int64_t run = 0;
  std::map<std::array<std::string, 3>, Lane> lanes;
  /// What switches have in common: `[from_level, level, from_period, period, reason, by]`.
  Catalogue changes;
  /// `[time, entity, lane, change, position]`.
  std::vector<Value> listed;
};

Value describe_log(const SwitchLog& log, const Slots& scale) {
  std::vector<Value> lanes(log.lanes.size());
  for (const auto& [key, lane] : log.lanes) {
    std::vector<Value> counts;
    counts.reserve(lane.counts_by_slot.size());
    for (const auto& [slot, count] : lane.counts_by_slot)
      counts.push_back(Value::list({scale.seconds(static_cast<double>(slot) + 0.5), count}));
    lanes[lane.position] = Value::record(
        {{"cause", key[0]}, {"by", key[1]}, {"verdict", key[2]}, {"counts", Value::list(std::move(counts))}});
  }
  return Value::record({{"point", log.point},
                        {"run", log.run},
                        {"lanes", Value::list(std::move(lanes))},
                        {"changes", log.changes.list()},
                        {"listed", Value::list(log.listed)}});
}

/// The switches of resolution in one run of each design point. All are counted, however many are listed.
class SwitchCollector final : public Collector {
 public:
  explicit SwitchCollector(const Source& source)
      : source_(source),
        port_(source.find("entities", "switches")),
        scale_(source.subject.end(), timeline_slots) {}

  bool begin_run(std::size_t point, const StoredRun& run) override {
    if (!port_ || !source_.replays(point, run)) return false;
    logs_.push_back({.point = point, .run = run.run});
    return true;
  }

  void take(const Row& row) override {
    if (row.port != port_) return;
    const auto field = [&](std::string_view name) { return field_of(row.value, name); };
    const std::string verdict = label_of(field("verdict"));
    if (verdict.empty()) return;
    SwitchLog& log = logs_.back();
    std::array key{label_of(field("cause")), label_of(field("by")), verdict};
    if (log.lanes.size() >= most_lanes && !log.lanes.contains(key)) key[1] = "others";
    Lane& lane = log.lanes.try_emplace(key, Lane{.position = log.lanes.size()}).first->second;
    ++lane.counts_by_slot[scale_.slot(row.time)];
    if (++(verdict == "refused" ? refusals_ : others_) > most_listed_switches) return;
    const std::size_t change =
        log.changes.position_of(Value::list({field("from_level"), field("level"), field("from_period"),
                                             field("period"), field("reason"), field("by")}));
    log.listed.push_back(Value::list({row.time, field("entity"), lane.position, change, field("position")}));
  }

  Field result() override {
    std::vector<Value> logs;
    for (const SwitchLog& log : logs_) {
      if (!log.lanes.empty()) logs.push_back(describe_log(log, scale_));
    }
    return {"switches", Value::list(std::move(logs))};
  }

 private:
  const Source& source_;
  std::optional<std::uint32_t> port_;
  Slots scale_;
  std::vector<SwitchLog> logs_;
  std::size_t refusals_ = 0;
  std::size_t others_ = 0;
};

}  // namespace

std::unique_ptr<Collector> collect_switches(const Source& source) {
  return std::make_unique<SwitchCollector>(source);
}

}  // namespace simweft::report
