#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "simweft/network/component_type.hpp"
#include "simweft/network/geometry.hpp"
#include "simweft/network/graph.hpp"

namespace simweft::network {

/// The most that any network can hold.
inline constexpr std::size_t most_components = 1'000'000'000;
inline constexpr std::size_t most_links = 500'000'000;

/// The components of one type with which a network starts.
struct Population {
  Population(std::string type_name, const ComponentType& component_type);

  std::size_t size() const { return models->size(); }
  /// Adds `count` components with the parameters and attributes that the record `given` names.
  void add(std::size_t count, const Value& given = Value::record({}));
  /// Adds a component for each cell of a grid, row by row.
  void add_grid(std::uint32_t width, std::uint32_t height, double spacing,
                const Value& given = Value::record({}));
  void set(std::size_t index, const Value& given);
  /// Throws what the component's `validate` throws.
  void validate(std::size_t index) const;

  /// From `ids`, or past their end "name#index".
  std::string id(std::uint64_t index) const;
  bool is_placed() const { return !positions.empty() || area; }

  std::string name;
  const ComponentType* type;
  std::unique_ptr<Store> models;
  std::unique_ptr<Store> states;
  /// Each of these is empty, or has an item for each component.
  std::vector<std::string> ids;
  std::vector<Point> positions;
  std::vector<Shape> shapes;
  /// Scatters the components at random between the origin and this corner.
  std::optional<Point> area;
  /// Above zero for a grid.
  std::uint32_t columns = 0;
};

struct LinkKind {
  std::string name;
  /// Undirected unless a component or the scenario says otherwise.
  std::optional<bool> directed;
  Duration delay;
  StoredType message;
  StoredType end;
};

/// A source of links. It never joins a component to itself, or adds a link that is there already.
struct Connection {
  /// The first three work at the start alone.
  enum class Method : std::uint8_t { listed, grid, touching, radius, nearest, all, random, preferential };

  std::size_t kind = 0;
  Method method = Method::listed;
  /// Positions among the populations: links lead from the first lot to the second. Not used by `listed`.
  std::vector<std::uint32_t> from;
  std::vector<std::uint32_t> to;
  /// In metres, for `touching` and `radius`.
  double distance = 0;
  /// The links of each component; for `grid`, 4 or 8.
  std::uint32_t count = 0;
  /// Whether a grid's opposite sides meet.
  bool wrap = false;
  bool at_start = true;
  /// Whether it gives each clone its links.
  bool at_birth = false;
  /// Above zero, it is applied to all components at each multiple of this.
  Duration period;
  /// Whether it then removes the links between its populations that it no longer gives.
  bool replace = false;

  /// A record of attributes for both ends of each link, or none.
  Value params;
  /// For `listed`: the links, each once; either nothing or two records for each, laid over `params`; and
  /// either nothing or a delay for each.
  std::vector<Pair> pairs;
  std::vector<Value> ends;
  std::vector<Duration> delays;
};

/// An attribute or a port of the components of one type.
struct Terminal {
  std::uint32_t population = 0;
  /// Null for a port.
  const Attribute* attribute = nullptr;
  std::uint32_t port = 0;
  /// Narrows it to one of the components with which the network starts.
  Slot only = no_slot;
};

struct NetworkInput {
  std::string name;
  Terminal to;
  /// Whether each message is a record that names its receiver: {id, value}.
  bool by_id = false;
};

struct NetworkOutput {
  enum class Reduce : std::uint8_t { none, sum, mean, min, max, count, components, links };

  std::string name;
  Reduce reduce = Reduce::none;
  /// One for Reduce::none. Reduce::components uses their populations alone, and Reduce::links uses `kind`.
  std::vector<Terminal> from;
  std::size_t kind = 0;
  /// Zero stands for the network's step, or without one, for each time at which there is news.
  Duration period;
  /// For Reduce::none: whether each message is a record that names its sender: {id, value}.
  bool by_id = false;
};

/// The network's own output ports, after those of Plan::outputs. The last three go with a history.
SIMWEFT_ENUM(OwnOutput, dropped, lineage, links, attributes)

/// A network before it runs. It does not change after that, so networks on any threads may share it.
struct Plan {
  Plan();

  /// Also adds the kinds of link that the type declares. Throws an Error if they disagree with earlier ones.
  /// Components take their slots in the order of the populations.
  void add(Population population);
  std::size_t size() const { return first_slot(populations.size()); }
  Slot first_slot(std::size_t population) const;
  std::uint32_t population_of(Slot slot) const;
  /// The position of a kind of link, or an Error with a hint.
  std::size_t kind(std::string_view name) const;
  /// The population and the index that an id stands for, be it a clone's, or nothing if no component could
  /// have it.
  std::optional<std::pair<std::uint32_t, std::uint64_t>> locate(const std::string& id) const;

  /// The type of what a terminal takes or gives.
  const Type& input_type(const Terminal& terminal) const;
  const Type& output_type(const Terminal& terminal) const;
  /// The unit of what a terminal gives, as a number.
  std::string output_unit(const Terminal& terminal) const;
  /// `inputs` and `outputs`, and then each OwnOutput.
  Ports ports() const;
  std::uint32_t port(OwnOutput own) const {
    return static_cast<std::uint32_t>(outputs.size()) + static_cast<std::uint32_t>(own);
  }

  std::vector<Population> populations;
  /// The first is parent_kind.
  std::vector<LinkKind> kinds;
  std::vector<Connection> connections;
  std::vector<NetworkInput> inputs;
  std::vector<NetworkOutput> outputs;
  Coordinates coordinates = Coordinates::plane;
  /// The common time step, or zero.
  Duration step;
  /// How often changed attributes are sent, where zero is every time. Nothing turns the history off.
  std::optional<Duration> history;
  /// With a `history` of zero, the time between changed attributes doubles after each so many. Zero is never.
  std::size_t thin_history_after = 0;
  std::size_t max_components = 2'000'000;
  std::size_t max_links = 50'000'000;

 private:
  std::unordered_map<std::string, Slot> slots_by_id_;
};

}  // namespace simweft::network
