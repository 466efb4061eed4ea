#pragma once

#include <vector>

#include "lockstep.hpp"
#include "post.hpp"
#include "simweft/bus/horizons.hpp"
#include "windows.hpp"

namespace simweft::bus {

/// The time controller of one rank among several.
///
/// The ranks take turns at two things. Each runs its own stations in lockstep, up to the earliest tag at
/// which anything could come from another rank. Then each sends every other one letter, with the deliveries
/// for that rank and with how soon its stations could send again, from which all work out the same horizons.
/// Letters to rank 0 also hold the entries, which it commits.
///
/// With a carrier, that takes the deliveries, and all ranks run to the end of one window.
class RankController final : public Controller {
 public:
  RankController(System& system, Ranks& ranks, Carrier* carrier);

  void run() override;
  void finish() override;

 private:
  bool is_local(StationId id) const { return homes_[id] == self_; }
  template <class Write, class Read>
  void correspond(Write write, Read read, bool watchful);
  void write_status(std::string& out) const;
  void read_status(std::string_view& in);
  void wait_for(unsigned rank, bool watchful);
  template <class Work>
  void unless_lost(Work work);

  void take_turns();
  bool agree();
  Tag exchange();
  void write_traffic(unsigned rank, std::string& out);
  void read_traffic(std::string_view& in);
  void advance(Tag floor);
  Tag horizon();
  void settle();

  System& system_;
  unsigned self_;
  unsigned size_;
  Post post_;
  Lockstep lockstep_;
  Horizons horizons_;
  std::optional<Windows> windows_;
  /// The rank of each station, and the stations of each rank.
  std::vector<unsigned> homes_;
  std::vector<std::vector<StationId>> residents_;
  /// The routes from other ranks to this one.
  std::vector<Route> inward_;
  std::vector<Tag> earliest_;
  std::vector<Entry> entries_;
  /// For each of this rank's batches of entries that rank 0 still holds: its last tag and its size.
  Fifo<std::pair<Tag, std::size_t>> batches_;
  std::size_t backlog_ = 0;
  /// How often the present swap was found waiting after an interruption.
  int overdue_ = 0;
};

}  // namespace simweft::bus
