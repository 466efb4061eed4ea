#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "simweft/core/convert.hpp"
#include "tree.hpp"

namespace simweft::detail {

/// Why these ports, of the coupled model `scope` or of its parts, cannot be linked; or null.
inline const char* link_fault(const Block& scope, const Block& sender, std::uint32_t from,
                              const Block& receiver, std::uint32_t to) {
  if ((from < sender.type->inputs) != (&sender == &scope)) {
    return "a link starts at a part's output, or at the coupled model's own input";
  }
  if ((to < receiver.type->inputs) == (&receiver == &scope)) {
    return "a link ends at a part's input, or at the coupled model's own output";
  }
  return &sender == &scope && &receiver == &scope
             ? "a coupled model's input cannot lead straight to its output"
             : nullptr;
}

/// The links of a kernel, and the routes that they add up to. A link runs from an *exit* pin to an *entry*
/// pin. An atomic model's input is an entry and its output an exit. A coupled model's port is both, and its
/// exits follow all its entries.
///
/// A route skips every port of a coupled model that has one way on, and shares the Group of one that has
/// several. So a message costs in proportion to its receivers, and memory to the links. A change only marks
/// routes as stale, and a route is worked out again when a message needs it.
class Routes {
 public:
  struct Group {
    std::uint32_t pin = none;
    bool stale = true;
    bool only_models = false;
    std::vector<Target> targets;
  };
  struct Converter {
    const PortType* from;
    const PortType* to;
    Conversion convert;
    Target onward;
  };

  explicit Routes(Tree& tree) : tree_(tree) {}

  /// Gives a new model its pins, with no links.
  void add_pins(Block& block);
  /// Takes away every link to or from a model.
  void remove_links(Block& block);

  std::string path(const Block& block, std::uint32_t port) const;

  /// Throws an Error if what the sender's port carries does not fit the receiver's.
  void link(Block& sender, std::uint32_t from, Block& receiver, std::uint32_t to);
  /// Returns whether there was such a link.
  bool unlink(const Block& sender, std::uint32_t from, const Block& receiver, std::uint32_t to);

  /// Calls `visit(from, to)` with the PortIds of each link, those from one port in their order.
  template <class Visit>
  void for_each_link(Visit visit) const {
    for (std::uint32_t pin = 0; pin < pins_.size(); ++pin) {
      if (pins_[pin].first == none || edges_[pins_[pin].first].pin[leaving] != pin) continue;
      for_each_edge(pin, leaving,
                    [&](std::uint32_t edge) { visit(port(pin), port(edges_[edge].pin[arriving])); });
    }
  }

  /// Where a message that leaves by `exit` goes.
  Target resolve(std::uint32_t exit);
  void refresh(Group& group);
  /// For a model whose links may soon change. The second reads what the first has fetched.
  void fetch_pins(const Block& block) const;
  void fetch_edges(const Block& block) const;
  bool has_groups() const { return !groups_.empty(); }
  /// Works out every route that leads out of a model.
  void resolve_all(Block& block);

 private:
  /// An edge is in two rings: of those that leave an exit, and of those that arrive at an entry.
  enum Side : std::uint8_t { leaving, arriving };
  struct Pin {
    std::uint32_t node;
    std::uint32_t first;
  };
  struct Edge {
    std::array<std::uint32_t, 2> pin;
    std::array<std::uint32_t, 2> next;
    std::array<std::uint32_t, 2> previous;
  };

  template <class Visit>
  void for_each_edge(std::uint32_t pin, Side side, Visit visit) const {
    const std::uint32_t first = pins_[pin].first;
    if (first == none) return;
    std::uint32_t edge = first;
    do {
      visit(edge);
      edge = edges_[edge].next[side];
    } while (edge != first);
  }

  /// The number of a model's entries, and by how much an exit's position exceeds its port's.
  static std::uint32_t entries(const ModelType& type) {
    return type.is_atomic() ? type.inputs : static_cast<std::uint32_t>(type.ports.size());
  }
  static std::uint32_t exit_shift(const ModelType& type) { return type.is_atomic() ? 0 : entries(type); }

  std::uint32_t entry(const Block& block, std::uint32_t port) const {
    return tree_[block.node].first_pin + port;
  }
  std::uint32_t exit(const Block& block, std::uint32_t port) const {
    return entry(block, port) + exit_shift(*block.type);
  }
  Block& block_of(std::uint32_t pin) const { return *tree_[pins_[pin].node].block; }
  std::uint32_t position_of(std::uint32_t pin) const { return pin - tree_[pins_[pin].node].first_pin; }
  PortId port(std::uint32_t pin) const;
  Target& route_of(std::uint32_t exit) const;
  Group* own_group(std::uint32_t exit) const;
  Group& make_group(std::uint32_t exit);
  void drop_group(Group& group);
  Target resolve_edge(std::uint32_t edge);
  [[gnu::always_inline]] inline void fetch_after(std::uint32_t edge) const;
  std::uint32_t add_edge(std::uint32_t exit, std::uint32_t entry);
  void remove_edge(std::uint32_t edge);
  void changed(std::uint32_t exit);
  void invalidate(std::uint32_t exit);

  Tree& tree_;
  Array<Pin> pins_;
  Array<Edge> edges_;
  std::vector<std::uint32_t> free_edges_;
  std::deque<Group> groups_;
  std::vector<Group*> free_groups_;
  std::unordered_map<std::uint32_t, Converter> converters_;
  /// The ports of the latest link that needed no converter, as the next is mostly of the same sort.
  std::array<const PortType*, 2> plain_{};
};

}  // namespace simweft::detail
