#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "simweft/core/fields.hpp"

namespace simweft::network {

/// A component's position in a network's arrays. A later component may take over that of a removed one.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = UINT32_MAX;

/// The two components of a link.
struct Pair {
  Slot from = no_slot;
  Slot to = no_slot;
  SIMWEFT_FIELDS(from, to)

  friend auto operator<=>(const Pair&, const Pair&) = default;
};

/// A link as one of its components sees it.
struct Edge {
  Slot other = no_slot;
  /// Numbers this component's end of the link: 2·link at `from`, and 2·link + 1 at `to`.
  std::uint32_t end = 0;
  SIMWEFT_FIELDS(other, end)

  std::uint32_t link() const { return end / 2; }
};

/// The links of one kind, as lists of neighbours that lie side by side in one array. Each list is in the
/// order in which its links were added.
class Graph {
 public:
  explicit Graph(bool directed = false) : directed_(directed) {}

  bool directed() const { return directed_; }
  /// Makes room for that many components.
  void grow(std::size_t slots);

  /// An undirected link is among both the outgoing and the incoming links of both its components.
  std::span<const Edge> outgoing(Slot slot) const { return edges_of(out_[slot]); }
  std::span<const Edge> incoming(Slot slot) const { return edges_of((directed_ ? in_ : out_)[slot]); }
  /// The link from one component to the other, as the first sees it.
  std::optional<Edge> find(Pair pair) const;

  /// Returns the link's number, which may be that of a removed one. The caller rules out repeats.
  std::uint32_t add(Pair pair);
  /// Lets add() take all of `pairs` without moving a list twice or leaving spare room.
  void reserve(std::span<const Pair> pairs);
  /// Adds many links at once to a graph from which none has been removed, so their numbers follow on.
  void add_all(std::span<const Pair> pairs);
  void remove(std::uint32_t link);

  std::size_t size() const { return links_.size() - free_.size(); }
  /// By number. A removed link holds no_slot.
  std::span<const Pair> links() const { return links_; }

  /// Whether a graph that was read back holds together, with that many slots.
  bool is_sound(std::size_t slots) const;

 private:
  struct Row {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::uint32_t room = 0;
    SIMWEFT_FIELDS(first, size, room)
  };

  std::span<const Edge> edges_of(const Row& row) const { return {edges_.data() + row.first, row.size}; }
  Row& arriving(Slot slot) { return (directed_ ? in_ : out_)[slot]; }
  void relocate(Row& row, std::size_t room);
  void append(Row& row, Edge edge);
  void erase(Row& row, std::uint32_t end);

  bool directed_;
  std::vector<Row> out_;
  std::vector<Row> in_;
  std::vector<Edge> edges_;
  std::vector<Pair> links_;
  std::vector<std::uint32_t> free_;

 public:
  SIMWEFT_FIELDS(directed_, out_, in_, edges_, links_, free_)
};

/// A breadth-first search along outgoing links that goes only as far as its questions need. Its memory is
/// linear in the components, and starting anew costs no more than the last search did.
class BreadthFirst {
 public:
  struct Visit {
    Slot slot;
    /// no_slot at the root.
    Slot parent;
    std::uint32_t hops;
  };

  /// Carries on with the last search if that had the same root and graphs, and forget() was not called since.
  void start(Slot root, std::span<const Graph* const> graphs, std::size_t slots);
  /// To be called when a graph has changed.
  void forget();

  /// Those at most `hops` away, nearest first and starting with the root. Valid until the next call.
  std::span<const Visit> within(std::uint32_t hops);
  /// Nothing if there is no path.
  std::optional<std::uint32_t> hops_to(Slot slot);

 private:
  void expand_next();

  std::vector<const Graph*> graphs_;
  std::vector<Visit> visits_;
  std::size_t expanded_ = 0;
  /// By slot: one more than the hops, or 0 if it has not been reached.
  std::vector<std::uint32_t> reached_;
};

}  // namespace simweft::network
