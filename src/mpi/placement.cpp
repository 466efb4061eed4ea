#include "simweft/mpi/placement.hpp"

#include <algorithm>

#include "simweft/bus/letter.hpp"

namespace simweft::mpi {
namespace {

/// Simulators in groups that go to one rank each: a disjoint-set forest.
class Groups {
 public:
  struct Group {
    std::size_t leader = 0;
    std::size_t size = 1;
    std::optional<unsigned> rank;
  };

  explicit Groups(std::span<const std::optional<unsigned>> pinned) : count_(pinned.size()) {
    for (const auto& rank : pinned) groups_.push_back({groups_.size(), 1, rank});
  }

  std::size_t count() const { return count_; }

  Group& of(std::size_t simulator) {
    while (groups_[simulator].leader != simulator) simulator = groups_[simulator].leader;
    return groups_[simulator];
  }

  void join(const Tie& tie, std::size_t largest) {
    Group* large = &of(tie.from);
    Group* small = &of(tie.to);
    if (large == small || large->size + small->size > largest) return;
    if (large->rank && small->rank && large->rank != small->rank) return;
    if (large->size < small->size) std::swap(large, small);
    if (!large->rank) large->rank = small->rank;
    large->size += small->size;
    small->leader = large->leader;
    --count_;
  }

  /// The pinned ones first, then by falling size.
  std::vector<Group*> in_turn() {
    std::vector<Group*> all;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      if (groups_[i].leader == i) all.push_back(&groups_[i]);
    }
    std::ranges::stable_sort(all, std::greater{}, [](const Group* group) {
      return std::pair(group->rank.has_value(), group->size);
    });
    return all;
  }

 private:
  std::vector<Group> groups_;
  std::size_t count_;
};

}  // namespace

std::vector<unsigned> place(std::span<const std::optional<unsigned>> pinned, std::vector<Tie> ties,
                            unsigned ranks) {
  Groups groups(pinned);
  std::ranges::stable_sort(ties, {}, &Tie::slack);
  for (const Tie& tie : ties) {
    if (groups.count() > ranks) groups.join(tie, (pinned.size() + ranks - 1) / ranks);
  }
  std::vector<std::size_t> loads(ranks);
  for (Groups::Group* group : groups.in_turn()) {
    if (!group->rank) group->rank = static_cast<unsigned>(std::ranges::min_element(loads) - loads.begin());
    loads.at(*group->rank) += group->size;
  }
  std::vector<unsigned> homes(pinned.size());
  for (std::size_t i = 0; i < homes.size(); ++i) homes[i] = *groups.of(i).rank;
  return homes;
}

void share_creations(Ranks& ranks, std::span<Creation> creations) {
  std::string mine;
  for (const auto& [rank, simulator, failure] : creations) {
    if (rank != ranks.self()) continue;
    letter::put_all(mine, simulator != nullptr, failure.has_value());
    if (simulator) letter::put_all(mine, simulator->ports().inputs, simulator->ports().outputs);
    if (failure) letter::put(mine, *failure);
  }
  const std::vector<std::string> letters = share(ranks, mine);
  std::vector<std::string_view> unread(letters.begin(), letters.end());
  for (auto& [rank, simulator, failure] : creations) {
    if (rank == ranks.self()) continue;
    std::string_view& text = unread[rank];
    const bool made = letter::take<bool>(text);
    const bool failed = letter::take<bool>(text);
    if (made) {
      simulator = stand_in({letter::take<std::vector<Port>>(text), letter::take<std::vector<Port>>(text)});
    }
    if (failed) failure = letter::take_error(text);
  }
}

}  // namespace simweft::mpi
