#pragma once

#include <string>

#include "simweft/core/codec.hpp"

namespace simweft {

/// A run between two times, from which it can be continued any number of times.
struct Checkpoint {
  /// What the run was made from.
  struct Origin {
    std::string scenario;
    /// ScenarioFile::fingerprint().
    std::uint64_t fingerprint = 0;
    /// Provenance::overrides.
    Value overrides;
    std::uint64_t seed = 0;
    std::uint64_t replication = 0;
    Time until;
    SIMWEFT_FIELDS(scenario, fingerprint, overrides, seed, replication, until)
  };
  /// Where the rows that were recorded so far are. `results` is empty if they were not stored.
  struct Rows {
    std::string results;
    std::int64_t run = 0;
    std::string created;
    SIMWEFT_FIELDS(results, run, created)
  };

  Origin origin;
  Rows rows;
  /// Everything up to and at this time is done.
  Time time;
  Value bus;
  Value measures;
  Value recorder;
  SIMWEFT_FIELDS(origin, rows, time, bus, measures, recorder)
};

/// Throws an InputError if the file cannot be read, is no checkpoint, is damaged or has a newer format.
Checkpoint read_checkpoint(const std::string& path);

/// Throws an InputError if `path` cannot be written, or is a file other than a checkpoint.
void check_checkpoint_path(const std::string& path);

/// The file appears whole or not at all, also after a crash. Throws an Error if it cannot be written.
void write_checkpoint(const std::string& path, const Checkpoint& checkpoint);

}  // namespace simweft
