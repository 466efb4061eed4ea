#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "simweft/bus/ranks.hpp"
#include "simweft/core/error.hpp"

namespace simweft::mpi {

/// A link between two simulators, by their positions.
struct Tie {
  std::size_t from = 0;
  std::size_t to = 0;
  /// How long the receiver can run without hearing from the sender.
  Duration slack;
};

/// The rank of each simulator. Those in `pinned` stay where they are, which must be below `ranks`. The others
/// are spread evenly by number, and those tied with the least slack stay together.
std::vector<unsigned> place(std::span<const std::optional<unsigned>> pinned, std::vector<Tie> ties,
                            unsigned ranks);

/// What came of making a simulator on its rank. With neither a simulator nor a failure, its input was bad.
struct Creation {
  unsigned rank = 0;
  std::unique_ptr<Simulator> simulator;
  std::optional<RunError> failure;
};

/// Every rank calls this with its own simulators made. Those of other ranks become a stand-in or their
/// failure.
void share_creations(Ranks& ranks, std::span<Creation> creations);

}  // namespace simweft::mpi
