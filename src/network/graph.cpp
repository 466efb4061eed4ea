#include "simweft/network/graph.hpp"

#include <algorithm>

#include "simweft/core/error.hpp"
#include "tickets.hpp"

namespace simweft::network {

void Graph::grow(std::size_t slots) {
  if (slots <= out_.size()) return;
  out_.resize(slots);
  if (directed_) in_.resize(slots);
}

std::optional<Edge> Graph::find(Pair pair) const {
  const std::span<const Edge> out = outgoing(pair.from);
  const std::span<const Edge> in = incoming(pair.to);
  // The shorter list keeps a hub from costing its degree.
  if (out.size() <= in.size()) {
    const auto found = std::ranges::find(out, pair.to, &Edge::other);
    return found == out.end() ? std::nullopt : std::optional(*found);
  }
  const auto found = std::ranges::find(in, pair.from, &Edge::other);
  return found == in.end() ? std::nullopt : std::optional(Edge{pair.to, found->end ^ 1});
}

std::uint32_t Graph::add(Pair pair) {
  auto link = static_cast<std::uint32_t>(links_.size());
  if (free_.empty()) {
    links_.push_back(pair);
  } else {
    link = free_.back();
    free_.pop_back();
    links_[link] = pair;
  }
  append(out_[pair.from], {pair.to, 2 * link});
  append(arriving(pair.to), {pair.from, 2 * link + 1});
  return link;
}

void Graph::reserve(std::span<const Pair> pairs) {
  const std::size_t slots = out_.size();
  std::vector<std::uint32_t> more(directed_ ? 2 * slots : slots);
  for (const Pair pair : pairs) {
    ++more[pair.from];
    ++more[directed_ ? slots + pair.to : pair.to];
  }
  if (edges_.empty()) edges_.reserve(2 * pairs.size());
  if (links_.empty()) links_.reserve(pairs.size());
  for (std::size_t i = 0; i < more.size(); ++i) {
    Row& row = i < slots ? out_[i] : in_[i - slots];
    if (row.size + more[i] > row.room) relocate(row, row.size + more[i]);
  }
}

void Graph::add_all(std::span<const Pair> pairs) {
  reserve(pairs);
  // The far ends lie anywhere in memory, so each row is fetched ahead, and then the place of its next edge.
  constexpr std::size_t ahead = 16;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + 2 * ahead < pairs.size()) {
      __builtin_prefetch(&arriving(pairs[i + 2 * ahead].to));
      const Row& row = arriving(pairs[i + ahead].to);
      __builtin_prefetch(edges_.data() + row.first + row.size);
    }
    add(pairs[i]);
  }
}

void Graph::remove(std::uint32_t link) {
  const Pair pair = links_[link];
  erase(out_[pair.from], 2 * link);
  erase(arriving(pair.to), 2 * link + 1);
  links_[link] = {};
  free_.push_back(link);
}

bool Graph::is_sound(std::size_t slots) const {
  if (out_.size() != slots || in_.size() != (directed_ ? slots : 0)) return false;
  Tickets places(edges_.size());
  Tickets ends(2 * links_.size());
  const auto row_fits = [&](Slot slot, const Row& row, bool incoming) {
    if (row.size > row.room || row.first > edges_.size()) return false;
    for (std::size_t i = 0; i < row.room; ++i) {
      if (!places.take(row.first + i)) return false;
    }
    return std::ranges::all_of(edges_of(row), [&](Edge edge) {
      const bool arrives = edge.end % 2 == 1;
      return ends.take(edge.end) && edge.other < slots && edge.other != slot &&
             (!directed_ || arrives == incoming) &&
             links_[edge.link()] == (arrives ? Pair{edge.other, slot} : Pair{slot, edge.other});
    });
  };
  for (Slot slot = 0; slot < slots; ++slot) {
    if (!row_fits(slot, out_[slot], false) || (directed_ && !row_fits(slot, in_[slot], true))) return false;
  }
  for (const std::size_t link : free_) {
    if (!ends.take(2 * link) || !ends.take(2 * link + 1) || links_[link] != Pair{}) return false;
  }
  return ends.take_the_rest({});
}

void Graph::relocate(Row& row, std::size_t room) {
  const std::size_t first = edges_.size();
  if (first + room > UINT32_MAX) throw Error("there are too many links of one kind");
  edges_.resize(first + room);
  std::copy_n(edges_.data() + row.first, row.size, edges_.data() + first);
  row.first = static_cast<std::uint32_t>(first);
  row.room = static_cast<std::uint32_t>(room);
}

void Graph::append(Row& row, Edge edge) {
  if (row.size == row.room) relocate(row, std::max<std::size_t>(2, std::size_t{2} * row.room));
  edges_[row.first + row.size++] = edge;
}

void Graph::erase(Row& row, std::uint32_t end) {
  // From the back, so that taking all links of a hub costs no more than their number.
  Edge* const last = edges_.data() + row.first + row.size;
  Edge* found = last - 1;
  while (found->end != end) --found;
  std::copy(found + 1, last, found);
  --row.size;
}

void BreadthFirst::start(Slot root, std::span<const Graph* const> graphs, std::size_t slots) {
  if (!visits_.empty() && visits_.front().slot == root && std::ranges::equal(graphs, graphs_)) return;
  forget();
  graphs_.assign(graphs.begin(), graphs.end());
  reached_.resize(slots);
  visits_.push_back({root, no_slot, 0});
  reached_[root] = 1;
}

void BreadthFirst::forget() {
  for (const Visit& visit : visits_) reached_[visit.slot] = 0;
  visits_.clear();
  expanded_ = 0;
}

std::span<const BreadthFirst::Visit> BreadthFirst::within(std::uint32_t hops) {
  while (expanded_ < visits_.size() && visits_[expanded_].hops < hops) expand_next();
  return {visits_.begin(), std::ranges::upper_bound(visits_, hops, {}, &Visit::hops)};
}

std::optional<std::uint32_t> BreadthFirst::hops_to(Slot slot) {
  while (reached_[slot] == 0 && expanded_ < visits_.size()) expand_next();
  return reached_[slot] == 0 ? std::nullopt : std::optional(reached_[slot] - 1);
}

void BreadthFirst::expand_next() {
  const Visit from = visits_[expanded_++];
  for (const Graph* graph : graphs_) {
    for (const Edge edge : graph->outgoing(from.slot)) {
      if (reached_[edge.other] != 0) continue;
      reached_[edge.other] = from.hops + 2;
      visits_.push_back({edge.other, from.slot, from.hops + 1});
    }
  }
}

}  // namespace simweft::network
