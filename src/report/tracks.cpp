#include <map>
#include <set>
#include <unordered_map>

#include "reels.hpp"

namespace simweft::report {
namespace {

constexpr std::size_t most_entities = 10'000;
constexpr std::size_t most_maps = 32;
/// In all maps together.
constexpr std::size_t most_fixes = 150'000;

struct EntityState {
  double x = 0;
  double y = 0;
  std::optional<double> strength;
  /// Whether it has left the map: removed, or replaced by its parts or its whole.
  bool gone = false;

  friend bool operator==(const EntityState&, const EntityState&) = default;
};

struct Fix {
  Time time;
  EntityState state;

  Value describe() const {
    return Value::list({time, state.x, state.y, or_none(state.strength), int{state.gone}});
  }
};

struct Track {
  std::string id;
  std::string side;
  /// In a hierarchy, the simulator whose updates count.
  std::string owner;
  std::size_t reel = 0;
};

/// The entities of one port in one run.
struct Map {
  std::int64_t run = 0;
  std::vector<Track> tracks;
  std::unordered_map<std::string, std::size_t> positions;
  bool cut = false;
};

/// The movements of the entities in records that have `id`, `x` and `y`, from one run of each design point.
class TrackCollector final : public Collector {
 public:
  explicit TrackCollector(const Source& source) : source_(source), fixes_(source.subject.end(), most_fixes) {}

  bool begin_run(std::size_t point, const StoredRun& run) override {
    point_ = point;
    run_ = run.run;
    return source_.replays(point, run);
  }

  void take(const Row& row) override {
    if (source_.is_history[row.port] || !(row.value.kind() == Kind::record || row.value.kind() == Kind::list))
      return;
    const Trace::Port& port = source_.ports[row.port];
    if (port.source == "entities" && port.name.ends_with(order_suffix))
      return take_order(row, port.name.substr(0, port.name.size() - order_suffix.size()));
    const bool is_owner = owners_.contains({point_, port.source});
    // An owner's other ports say the same in the model's own terms, and never that an entity has left it.
    if (is_owner && !port.name.starts_with("publish.")) return;
    for (const Value& entity : items_of(row.value)) {
      const std::string id = label_of(field_of(entity, "id"));
      if (id.empty()) continue;
      if (Track* owned = is_owner ? find_track(hierarchy, id) : nullptr) {
        if (owned->owner == port.source) update(*owned, row.time, entity);
      } else if (Track* track = track_of(row.port, id, entity)) {
        update(*track, row.time, entity);
      }
    }
  }

  Field result() override {
    std::vector<Value> maps;
    for (const auto& [key, map] : maps_) {
      std::vector<Value> tracks(map.tracks.size());
      std::ranges::transform(map.tracks, tracks.begin(), [&](const Track& track) {
        return Value::record(
            {{"id", track.id}, {"side", track.side}, {"fixes", fixes_.describe(track.reel)}});
      });
      maps.push_back(Value::record({{"point", key.first},
                                    {"run", map.run},
                                    {"port", key.second == hierarchy ? "entities" : path_of(key.second)},
                                    {"unit", unit_of(key.first, key.second)},
                                    {"cut", map.cut},
                                    {"tracks", Value::list(std::move(tracks))}}));
    }
    return {"maps", Value::list(std::move(maps))};
  }

 private:
  /// Stands for a port in the key of the map that shows each entity of a hierarchy as its owner has it.
  static constexpr std::int64_t hierarchy = -1;
  static constexpr std::string_view order_suffix = ".owns.order";

  std::string path_of(std::int64_t port) const {
    return source_.ports[static_cast<std::size_t>(port)].path();
  }

  std::string unit_of(std::size_t point, std::int64_t port) const {
    const Provenance& made = *source_.subject.points[point].runs.front().info.provenance;
    if (port == hierarchy) {
      const std::string name = label_of(field_of(field_of(made.scenario, "entities"), "class"));
      return label_of(field_of(field_of(field_of(field_of(made.scenario, "objects"), name), "x"), "unit"));
    }
    return port_units(made)[path_of(port) + ".x"];
  }

  void take_order(const Row& row, const std::string& simulator) {
    const bool releases = label_of(field_of(row.value, "action")) == "release";
    for (const Value& entity : items_of(field_of(row.value, "entities"))) {
      Track* track = track_of(hierarchy, label_of(field_of(entity, "id")), entity);
      if (track == nullptr) continue;
      owners_.emplace(point_, simulator);
      track->owner = releases ? "" : simulator;
      update(*track, row.time, entity, releases);
    }
  }

  /// What `entity` leaves out stays as it was.
  void update(Track& track, Time time, const Value& entity, bool leaves = false) {
    EntityState state = fixes_[track.reel].empty() ? EntityState{} : fixes_[track.reel].back().state;
    state.x = number_in(entity, "x").value_or(state.x);
    state.y = number_in(entity, "y").value_or(state.y);
    if (const std::optional<double> strength = number_in(entity, "strength")) state.strength = strength;
    state.gone = leaves || field_of(entity, "removed") == Value(true);
    fixes_.add(track.reel, {time, state});
    if (const Value& side = field_of(entity, "side"); !side.is_none()) track.side = label_of(side);
  }

  Track* find_track(std::int64_t port, const std::string& id) {
    const auto map = maps_.find({point_, port});
    if (map == maps_.end()) return nullptr;
    const auto known = map->second.positions.find(id);
    return known != map->second.positions.end() ? &map->second.tracks[known->second] : nullptr;
  }

  /// Adds a track if `entity` has a place. Null if it has none, and past the limits.
  Track* track_of(std::int64_t port, const std::string& id, const Value& entity) {
    if (Track* known = find_track(port, id)) return known;
    if (!number_in(entity, "x") || !number_in(entity, "y")) return nullptr;
    if (maps_.size() == most_maps && !maps_.contains({point_, port})) return nullptr;
    Map& map = maps_[{point_, port}];
    map.run = run_;
    map.cut = map.tracks.size() == most_entities;
    if (map.cut) return nullptr;
    map.positions.emplace(id, map.tracks.size());
    return &map.tracks.emplace_back(Track{.id = id, .reel = fixes_.open()});
  }

  const Source& source_;
  Reels<Fix> fixes_;
  /// By design point and port.
  std::map<std::pair<std::size_t, std::int64_t>, Map> maps_;
  /// The simulators that have been handed entities, by design point.
  std::set<std::pair<std::size_t, std::string>> owners_;
  std::size_t point_ = 0;
  std::int64_t run_ = 0;
};

}  // namespace

std::unique_ptr<Collector> collect_tracks(const Source& source) {
  return std::make_unique<TrackCollector>(source);
}

}  // namespace simweft::report
