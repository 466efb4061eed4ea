#pragma once

#include <optional>

#include "command.hpp"
#include "simweft/results/reader.hpp"
#include "simweft/steering/steering.hpp"

namespace simweft::cli {

/// The stored run that this one replays or continues, if there is one.
class Precedent {
 public:
  Precedent(const Arguments& arguments, const Steering& steering);

  /// One for each file of `present` that has changed since that run.
  std::vector<std::string> warnings(const Provenance& present) const;
  /// For a finished replay: whether it has the digest of its original, in words.
  std::optional<std::string> verdict(const Outcome& outcome) const;

 private:
  std::optional<StoredRun> earlier_;
  bool replayed_;
};

}  // namespace simweft::cli
