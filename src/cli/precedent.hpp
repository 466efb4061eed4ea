#pragma once

#include <optional>

#include "command.hpp"
#include "simweft/results/reader.hpp"
#include "simweft/steering/steering.hpp"

namespace simweft::cli {

/// The stored run that this one replays or continues, if there is one.
class Precedent {
 public:
  /// Warns of each file of `present` that has changed since that run.
  Precedent(const Arguments& arguments, const Steering& steering, const Provenance& present);

  /// Says whether a finished replay has the digest of its original.
  void compare(const Outcome& outcome) const;

 private:
  std::optional<StoredRun> earlier_;
  bool replayed_;
};

}  // namespace simweft::cli
