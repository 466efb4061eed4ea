#pragma once

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

#include "simweft/core/convert.hpp"
#include "tree.hpp"

namespace simweft::detail {

/// The links of a kernel, and the routes that they add up to. Each port of each model is a pin.
///
/// A route skips every port of a coupled model that has one way on, and shares the Group of one that has
/// several. So a message costs in proportion to its receivers, and memory to the links. A change only marks
/// routes as stale, and a route is worked out again when a message needs it.
class Routes {
 public:
  struct Group {
    std::uint32_t pin = none;
    bool stale = true;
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

  std::uint32_t pin(PortId port) const { return tree_[port.part.slot].first_pin + port.port; }
  PortId port(std::uint32_t pin) const;
  std::string path(std::uint32_t pin) const;

  /// Throws an Error if what `from` carries does not fit `to`.
  void link(std::uint32_t from, std::uint32_t to);
  /// Returns whether there was such a link.
  bool unlink(std::uint32_t from, std::uint32_t to);

  /// Calls `visit(from, to)` for each link, those from one pin in their order.
  template <class Visit>
  void for_each_link(Visit visit) const {
    for (std::uint32_t pin = 0; pin < pins_.size(); ++pin) {
      for_each_edge(pin, leaving, [&](std::uint32_t edge) { visit(pin, edges_[edge].pin[arriving]); });
    }
  }

  /// Where a message at `pin` goes.
  Target resolve(std::uint32_t pin);
  void refresh(Group& group);
  /// Works out every route that leads out of a model.
  void resolve_all(Block& block);

 private:
  /// An edge is in two rings: of those that leave one pin, and of those that arrive at another.
  enum Side : std::uint8_t { leaving, arriving };
  struct Pin {
    std::uint32_t node;
    std::array<std::uint32_t, 2> first;
  };
  struct Edge {
    std::array<std::uint32_t, 2> pin;
    std::array<std::uint32_t, 2> next;
    std::array<std::uint32_t, 2> previous;
  };

  template <class Visit>
  void for_each_edge(std::uint32_t pin, Side side, Visit visit) const {
    const std::uint32_t first = pins_[pin].first[side];
    if (first == none) return;
    std::uint32_t edge = first;
    do {
      visit(edge);
      edge = edges_[edge].next[side];
    } while (edge != first);
  }

  Block& block_of(std::uint32_t pin) const { return *tree_[pins_[pin].node].block; }
  std::uint32_t position_of(std::uint32_t pin) const { return pin - tree_[pins_[pin].node].first_pin; }
  const PortType& type_of(std::uint32_t pin) const { return block_of(pin).type->ports[position_of(pin)]; }
  /// For any pin but an atomic model's input.
  Target& route_of(std::uint32_t pin) const;
  Group* own_group(std::uint32_t pin) const;
  Group& make_group(std::uint32_t pin);
  Target resolve_edge(std::uint32_t edge);
  [[gnu::always_inline]] inline void fetch_after(std::uint32_t edge) const;
  void remove_edge(std::uint32_t edge);
  void changed(std::uint32_t pin);
  void invalidate(std::uint32_t pin);

  Tree& tree_;
  Array<Pin> pins_;
  Array<Edge> edges_;
  std::vector<std::uint32_t> free_edges_;
  std::deque<Group> groups_;
  std::vector<Group*> free_groups_;
  std::unordered_map<std::uint32_t, Converter> converters_;
};

}  // namespace simweft::detail
