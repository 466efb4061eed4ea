#pragma once

#include <span>
#include <vector>

#include "history.hpp"
#include "locator.hpp"

namespace simweft::network {

/// Makes and removes links, one by one or by the plan's connections.
class Linker {
 public:
  Linker(World& world, History& history);

  /// Adds the link unless it is there, and gives both its ends the record `ends`, which may be none.
  void link(Channel& channel, Pair pair, const Value& ends = {});
  void unlink(Channel& channel, std::uint32_t link);
  void unlink_all(Slot slot);

  /// Each applies the connections that are meant for that moment.
  void connect_at_start();
  void connect_newborn(std::span<const Slot> newborn);
  void connect_periodically();

  /// The component in `slot` was born, moved or is about to be removed.
  void relocated(Slot slot);
  void forget_positions();

 private:
  struct Rule {
    const Connection& spec;
    Channel& channel;
    Locator from;
    Locator to;
  };

  std::uint32_t add(Channel& channel, Pair pair, const Value& ends);
  /// Gives a new link its delay and its ends, and tells of it.
  void furnish(Channel& channel, std::uint32_t link, const Value& ends);
  void check_room(const Channel& channel, std::size_t more) const;
  void add_listed(const Rule& rule);
  void apply(Rule& rule);
  /// Brings the pairs into order, each once.
  void tidy(const Rule& rule, std::vector<Pair>& pairs) const;
  void remove_others(const Rule& rule, std::span<const Pair> kept);
  /// For the methods that draw no random numbers.
  std::vector<Pair> all_pairs(Rule& rule) const;
  void find_partners(const Rule& rule, Locator& among, const Locator::Spot& centre,
                     std::vector<Slot>& found) const;
  void link_by_chance(const Rule& rule, Slot slot);

  World& world_;
  History& history_;
  std::vector<Rule> rules_;
  /// Until the first step there is nobody to tell about links.
  bool starting_ = false;
};

}  // namespace simweft::network
