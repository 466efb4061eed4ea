#include <array>
#include <map>

#include "reels.hpp"
#include "simweft/core/json.hpp"

namespace simweft::report {
namespace {

// Each of these limits is shared equally among the design points.
constexpr std::size_t most_drawn_components = 30'000;
constexpr std::size_t most_drawn_links = 150'000;
constexpr std::size_t most_attribute_histories = 150'000;

constexpr std::size_t most_readings = 200'000;
constexpr std::size_t longest_reading = 60;

/// The value of an attribute, a place or a count, from one time on.
struct Reading {
  Time time;
  Value state;

  Value describe() const { return Value::list({time, state}); }
};

struct Lifetime {
  Time born;
  /// A time, or none.
  Value removed;
};

struct Node {
  std::string id;
  std::size_t type = 0;
  std::optional<std::size_t> parent;
  Lifetime life;
  /// Positions among the readings: of its places, and of each attribute by its number.
  std::size_t places = 0;
  std::map<std::size_t, std::size_t> attributes;
};

struct Edge {
  /// The positions of its two nodes and of its kind.
  std::array<std::size_t, 3> key;
  Lifetime life;
};

struct Headcount {
  std::int64_t living = 0;
  std::size_t reel = 0;
};

/// The history of one network in one run.
struct Graph {
  std::int64_t run = 0;
  bool geographic = false;
  bool cut = false;
  Catalogue types;
  /// `[name, directed]`.
  Catalogue kinds;
  Catalogue attributes;
  std::size_t histories = 0;
  std::vector<Node> nodes;
  std::unordered_map<std::string, std::size_t> positions;
  std::vector<Edge> edges;
  std::map<std::array<std::size_t, 3>, std::size_t> living_edges;
  /// These count everything, drawn or not: by type, and by kind of link.
  std::map<std::size_t, Headcount> components;
  std::map<std::size_t, Headcount> links;

  std::optional<std::size_t> find(const Value& id) const {
    const auto found = positions.find(label_of(id));
    return found != positions.end() ? std::optional(found->second) : std::nullopt;
  }
};

/// Replays what networks tell on `lineage`, `links` and `attributes`, from one run of each design point.
class NetworkCollector final : public Collector {
 public:
  explicit NetworkCollector(const Source& source)
      : source_(source),
        shares_(std::min(source.subject.points.size(), most_drawn_points)),
        readings_(source.subject.end(), most_readings),
        counts_(source.subject.end(), most_readings) {}

  bool begin_run(std::size_t point, const StoredRun& run) override {
    point_ = point;
    run_ = run.run;
    return source_.replays(point, run);
  }

  void take(const Row& row) override {
    if (!source_.is_history[row.port]) return;
    const Trace::Port& port = source_.ports[row.port];
    Graph& graph = graphs_[{point_, port.source}];
    graph.run = run_;
    if (port.name == "lineage") take_life_event(graph, row);
    if (port.name == "links") take_link_event(graph, row);
    if (port.name == "attributes") take_attributes(graph, row);
  }

  Field result() override {
    std::vector<Value> networks;
    for (const auto& [key, graph] : graphs_) {
      if (graph.nodes.empty()) continue;
      networks.push_back(Value::record({{"point", key.first},
                                        {"name", key.second},
                                        {"run", graph.run},
                                        {"geographic", graph.geographic},
                                        {"cut", graph.cut},
                                        {"types", graph.types.list()},
                                        {"kinds", graph.kinds.list()},
                                        {"attributes", graph.attributes.list()},
                                        {"nodes", describe_nodes(graph)},
                                        {"edges", describe_edges(graph)},
                                        {"components", describe_counts(graph.components)},
                                        {"links", describe_counts(graph.links)}}));
    }
    return {"networks", Value::list(std::move(networks))};
  }

 private:
  /// Whether one more fits beside `count`. If not, the graph is marked as cut.
  bool has_room(Graph& graph, std::size_t count, std::size_t most) const {
    const bool fits = count < most / shares_;
    graph.cut = graph.cut || !fits;
    return fits;
  }

  void count(std::map<std::size_t, Headcount>& counts, std::size_t key, Time time, const std::string& event) {
    const auto [found, is_new] = counts.try_emplace(key);
    Headcount& count = found->second;
    if (is_new) count.reel = counts_.open();
    if (event == "born") counts_.add(count.reel, {time, ++count.living});
    if (event == "removed") counts_.add(count.reel, {time, --count.living});
  }

  void take_life_event(Graph& graph, const Row& row) {
    const std::string event = label_of(field_of(row.value, "event"));
    const std::size_t type = graph.types.position_of(field_of(row.value, "type"));
    count(graph.components, type, row.time, event);
    const Value& id = field_of(row.value, "id");
    if (event == "born" && has_room(graph, graph.nodes.size(), most_drawn_components)) {
      graph.positions.emplace(label_of(id), graph.nodes.size());
      graph.nodes.push_back(
          {label_of(id), type, graph.find(field_of(row.value, "parent")), {row.time}, readings_.open()});
    }
    const std::optional<std::size_t> position = graph.find(id);
    if (!position) return;
    Node& node = graph.nodes[*position];
    if (event == "removed") node.life.removed = row.time;
    graph.geographic = field_of(row.value, "geographic") == Value(true);
    const std::optional<double> x = number_in(row.value, "x");
    const std::optional<double> y = number_in(row.value, "y");
    if (x && y && event != "removed") readings_.add(node.places, {row.time, Value::list({*x, *y})});
  }

  void take_link_event(Graph& graph, const Row& row) {
    const std::string event = label_of(field_of(row.value, "event"));
    if (event == "changed") return;
    const std::size_t kind =
        graph.kinds.position_of(Value::list({field_of(row.value, "kind"), field_of(row.value, "directed")}));
    count(graph.links, kind, row.time, event);
    const std::optional<std::size_t> from = graph.find(field_of(row.value, "from"));
    const std::optional<std::size_t> to = graph.find(field_of(row.value, "to"));
    if (!from || !to) return;
    const std::array key{*from, *to, kind};
    if (event == "removed") {
      if (const auto living = graph.living_edges.extract(key))
        graph.edges[living.mapped()].life.removed = row.time;
    } else if (has_room(graph, graph.edges.size(), most_drawn_links)) {
      graph.living_edges[key] = graph.edges.size();
      graph.edges.push_back({key, {row.time}});
    }
  }

  void take_attributes(Graph& graph, const Row& row) {
    const std::optional<std::size_t> position = graph.find(field_of(row.value, "id"));
    const Value& values = field_of(row.value, "values");
    if (!position || values.kind() != Kind::record) return;
    std::map<std::size_t, std::size_t>& attributes = graph.nodes[*position].attributes;
    for (const auto& [name, value] : values.fields()) {
      if (value.kind() == Kind::list || value.kind() == Kind::record) continue;
      const std::size_t number = graph.attributes.position_of(name);
      if (!attributes.contains(number)) {
        if (!has_room(graph, graph.histories, most_attribute_histories)) continue;
        ++graph.histories;
        attributes[number] = readings_.open();
      }
      const bool is_long = value.kind() == Kind::string && value.text().size() > longest_reading;
      readings_.add(attributes[number], {row.time, is_long ? abridged_json(value, longest_reading) : value});
    }
  }

  /// `[id, type, parent, born, removed, places, [[attribute, readings]]]` each.
  Value describe_nodes(const Graph& graph) const {
    std::vector<Value> nodes;
    nodes.reserve(graph.nodes.size());
    for (const Node& node : graph.nodes) {
      std::vector<Value> attributes;
      attributes.reserve(node.attributes.size());
      for (const auto& [number, reel] : node.attributes)
        attributes.push_back(Value::list({number, readings_.describe(reel)}));
      nodes.push_back(
          Value::list({node.id, node.type, or_none(node.parent), node.life.born, node.life.removed,
                       readings_.describe(node.places), Value::list(std::move(attributes))}));
    }
    return Value::list(std::move(nodes));
  }

  /// `[from, to, kind, born, removed]` each.
  static Value describe_edges(const Graph& graph) {
    std::vector<Value> edges;
    edges.reserve(graph.edges.size());
    for (const auto& [key, life] : graph.edges)
      edges.push_back(Value::list({key[0], key[1], key[2], life.born, life.removed}));
    return Value::list(std::move(edges));
  }

  Value describe_counts(const std::map<std::size_t, Headcount>& counts) const {
    std::vector<Value> reels;
    reels.reserve(counts.size());
    for (const auto& [key, count] : counts) reels.push_back(counts_.describe(count.reel));
    return Value::list(std::move(reels));
  }

  const Source& source_;
  std::size_t shares_;
  Reels<Reading> readings_;
  Reels<Reading> counts_;
  /// By design point and simulator.
  std::map<std::pair<std::size_t, std::string>, Graph> graphs_;
  std::size_t point_ = 0;
  std::int64_t run_ = 0;
};

}  // namespace

std::unique_ptr<Collector> collect_networks(const Source& source) {
  return std::make_unique<NetworkCollector>(source);
}

}  // namespace simweft::report
