#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "simweft/bus/bus.hpp"
#include "simweft/bus/station.hpp"

namespace simweft::bus {

/// Where the entries of a run become its result: the digest, and the calls to observers and to the tracer.
/// Stations may run ahead of each other, so it holds their entries back until their turn.
class Ledger {
 public:
  /// The wiring must outlive it.
  explicit Ledger(const Wiring& wiring);

  void observe(Observer& observer) { observers_.push_back(&observer); }
  /// `rules` say when the tracer is told of dropped messages, and must outlive the ledger.
  void trace(Tracer& tracer, const StationRules& rules);
  /// Tells the tracer, if the delivery was sent in its window.
  void trace_undelivered(const Delivery& delivery) const;

  /// Takes the entries away. Those of one station come in the order in which it made them.
  void hold(std::vector<Entry>& entries);
  /// Commits what is held of the tags before `end`. If an observer fails it stops there, and says so.
  [[nodiscard]] std::optional<Failure> commit_before(Tag end);
  /// The same for entries whose turn it is, without holding them first. It takes them away.
  [[nodiscard]] std::optional<Failure> commit(std::vector<Entry>& entries);
  /// The least tag of which something is held, or never_tag.
  Tag first_held() const { return turns_.empty() ? never_tag : turns_.front().tag; }
  /// How many of the station's entries are held.
  std::size_t backlog(StationId station) const { return held_[station].size(); }

  /// Rule 8's error, once everything before `tag` is committed.
  RunError loop_error(Tag tag) const;

  std::string digest() const;
  /// The hash of what each station has sent, for saving and restoring; 0 for one that has sent nothing.
  std::vector<std::uint64_t>& hashes() { return hashes_; }
  /// The same for what was sent from outside.
  std::uint64_t outside_hash = 0;

 private:
  /// Within a tag, all sending comes before all transitions.
  struct Turn {
    Tag tag;
    bool transition = false;
    StationId station = 0;

    explicit Turn(const Entry& entry)
        : tag(entry.tag), transition(entry.what != Entry::What::sent), station(entry.station) {}
    friend auto operator<=>(const Turn&, const Turn&) = default;
  };

  void commit(const Entry& entry);
  void commit_sent(const Entry& entry);

  const Wiring& wiring_;
  std::vector<Observer*> observers_;
  Tracer* tracer_ = nullptr;
  const StationRules* rules_ = nullptr;

  std::vector<std::uint64_t> port_hashes_;
  std::vector<std::uint64_t> hashes_;
  std::string bytes_;

  std::vector<Fifo<Entry>> held_;
  /// A heap of the first held entry of each station.
  std::vector<Turn> turns_;

  Time loop_time_;
  std::set<std::string> loop_names_;
};

}  // namespace simweft::bus
