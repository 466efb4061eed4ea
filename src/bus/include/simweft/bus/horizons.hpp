#pragma once

#include <memory>
#include <span>
#include <vector>

#include "simweft/bus/wiring.hpp"

namespace simweft::bus {

class Agenda;

/// Works out how far each station may run: the earliest tag at which an input that is not yet queued could
/// reach it, along any path of links, those from the station itself included.
class Horizons {
 public:
  explicit Horizons(const Wiring& wiring);
  ~Horizons();

  /// `earliest` holds Station::earliest_output() for each station. The horizons that it returns last until
  /// the next call.
  std::span<const Tag> compute(std::span<const Tag> earliest);

  /// After compute(): the earliest tag at which the station could send, also in answer to an input to come.
  Tag earliest_output(StationId station) const { return earliest_[station]; }

 private:
  /// Of the links from one station to another, only the quickest matters.
  struct Edge {
    StationId receiver = 0;
    Duration delay;
    Duration step;
  };

  std::vector<std::vector<Edge>> edges_;
  std::vector<Tag> earliest_;
  std::vector<Tag> horizons_;
  std::unique_ptr<Agenda> agenda_;
};

}  // namespace simweft::bus
