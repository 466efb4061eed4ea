#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simweft/bus/blueprint.hpp"

namespace simweft {

/// What a simulator that stands for the outside world sent in one run, so that a replay can do without it.
struct Journal {
  struct Entry {
    Tag tag;
    Message message;
  };

  Ports ports;
  /// By rising tags.
  std::vector<Entry> entries;
  /// It holds everything that was sent up to and at this time. Below zero if the run never got past time 0.
  Time end = Duration::from_ns(-1);
};

/// A simulator that stands for the outside world.
class LiveSimulator : public Simulator {
 public:
  /// Comes before a run, but not in a check. Throws an InputError if the run has no hope. Returns the full
  /// path of the run's journal, or an empty one.
  virtual std::string prepare() = 0;
};

/// `simulator`, with all that it sends written to a file as the run goes. The file is made before the first
/// step and named in the log. It replaces none: if `path` is taken, a number goes before its extension. `at`
/// is where the path was given.
std::unique_ptr<LiveSimulator> keep_journal(std::unique_ptr<LiveSimulator> simulator, std::string path,
                                            const Location& at, const RunSetup& setup);

/// Reads the journal of a simulator with these ports. That of a killed run ends at its last whole step.
/// Throws an Error for any other file, and for other outputs.
Journal read_journal(const std::string& path, const Ports& ports);

/// A simulator that sends the journal's entries and ignores its inputs. The journal must outlive it.
std::unique_ptr<Simulator> replay(const Journal& journal);

}  // namespace simweft
