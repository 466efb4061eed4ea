#include <map>
#include <unordered_map>
#include <utility>

#include "collector.hpp"
#include "simweft/core/json.hpp"

namespace simweft::report {
namespace {

constexpr std::size_t most_frames = 512;
constexpr std::size_t most_entities = 10'000;
constexpr std::size_t most_maps = 16;
/// In all maps together. Past it, the number of frames is halved.
constexpr std::size_t most_fixes = 150'000;

/// Where an entity was at one time.
struct Fix {
  Time time;
  double x = 0;
  double y = 0;
  std::optional<double> strength;

  bool same_state(const Fix& other) const {
    return x == other.x && y == other.y && strength == other.strength;
  }
};

struct Track {
  std::string id;
  std::string side;
  std::vector<Fix> fixes;
};

/// The entities of one port in one run.
struct Map {
  std::int64_t run = 0;
  std::vector<Track> tracks;
  std::unordered_map<std::string, std::size_t> positions;
  bool cut = false;
};

std::string label_of(const Value& value) {
  return value.kind() == Kind::string ? value.text() : to_json(value);
}

std::optional<double> number_in(const Value& record, std::string_view name) {
  const Value* value = record.find(name);
  return value != nullptr && value->is_number() ? std::optional(value->number()) : std::nullopt;
}

Value describe_track(const Track& track) {
  std::vector<Value> fixes;
  fixes.reserve(track.fixes.size());
  for (const Fix& fix : track.fixes)
    fixes.push_back(Value::list({fix.time, fix.x, fix.y, or_none(fix.strength)}));
  return Value::record({{"id", track.id}, {"side", track.side}, {"fixes", Value::list(std::move(fixes))}});
}

/// The movements of the entities in records that have `id`, `x` and `y`, from one run of each design point.
class TrackCollector final : public Collector {
 public:
  explicit TrackCollector(const Source& source) : source_(source), scale_(source.subject.end(), frames_) {}

  bool begin_run(std::size_t point, const StoredRun& run) override {
    const bool is_first = run_ == 0 || point != point_;
    point_ = point;
    run_ = run.run;
    return is_first;
  }

  void take(const Row& row) override {
    if (row.value.kind() != Kind::list) return take_entity(row, row.value);
    for (const Value& item : row.value.items()) take_entity(row, item);
  }

  Field result() override {
    std::vector<Value> maps;
    for (const auto& [key, map] : maps_) {
      std::vector<Value> tracks(map.tracks.size());
      std::ranges::transform(map.tracks, tracks.begin(), describe_track);
      const std::string port = source_.ports[key.second].path();
      const PortUnits units = port_units(*source_.subject.points[key.first].runs.front().info.provenance);
      maps.push_back(Value::record({{"point", key.first},
                                    {"run", map.run},
                                    {"port", port},
                                    {"unit", units.contains(port + ".x") ? units.at(port + ".x") : ""},
                                    {"cut", map.cut},
                                    {"tracks", Value::list(std::move(tracks))}}));
    }
    return {"maps", Value::list(std::move(maps))};
  }

 private:
  void take_entity(const Row& row, const Value& entity) {
    if (entity.kind() != Kind::record) return;
    const Value* id = entity.find("id");
    const std::optional<double> x = number_in(entity, "x");
    const std::optional<double> y = number_in(entity, "y");
    Track* track = id != nullptr && x && y ? track_of(row.port, label_of(*id)) : nullptr;
    if (track == nullptr) return;
    if (const Value* side = entity.find("side"); side != nullptr && !side->is_none())
      track->side = label_of(*side);
    fixes_ += extend(track->fixes, {row.time, *x, *y, number_in(entity, "strength")});
    while (fixes_ > most_fixes && frames_ > 1) halve_frames();
  }

  /// Null past the limits.
  Track* track_of(std::uint32_t port, const std::string& id) {
    const std::pair key(point_, port);
    if (maps_.size() == most_maps && !maps_.contains(key)) return nullptr;
    Map& map = maps_[key];
    map.run = run_;
    if (const auto known = map.positions.find(id); known != map.positions.end())
      return &map.tracks[known->second];
    map.cut = map.tracks.size() == most_entities;
    if (map.cut) return nullptr;
    map.positions.emplace(id, map.tracks.size());
    return &map.tracks.emplace_back(Track{.id = id});
  }

  /// Keeps an entity's first fix, its last in each frame, and of a standstill both ends. Returns how many
  /// fixes that added.
  std::size_t extend(std::vector<Fix>& fixes, const Fix& fix) const {
    const std::size_t count = fixes.size();
    const bool replaces = count >= 2 && (scale_.slot(fixes.back().time) == scale_.slot(fix.time) ||
                                         (fix.same_state(fixes.back()) && fix.same_state(fixes[count - 2])));
    if (replaces) fixes.pop_back();
    fixes.push_back(fix);
    return replaces ? 0 : 1;
  }

  void halve_frames() {
    frames_ /= 2;
    scale_ = Slots(source_.subject.end(), frames_);
    fixes_ = 0;
    for (auto& [key, map] : maps_) {
      for (Track& track : map.tracks) {
        for (const Fix& fix : std::exchange(track.fixes, {})) fixes_ += extend(track.fixes, fix);
      }
    }
  }

  const Source& source_;
  std::size_t frames_ = most_frames;
  Slots scale_;
  /// By design point and port.
  std::map<std::pair<std::size_t, std::uint32_t>, Map> maps_;
  std::size_t fixes_ = 0;
  std::size_t point_ = 0;
  std::int64_t run_ = 0;
};

}  // namespace

std::unique_ptr<Collector> collect_tracks(const Source& source) {
  return std::make_unique<TrackCollector>(source);
}

}  // namespace simweft::report
