#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "simweft/bus/blueprint.hpp"

namespace simweft {

/// What a simulator that stands for the outside world sent in one run, so that a replay can do without it.
struct Journal {
  std::string path;
  Ports ports;
  /// In bytes: where its steps begin and end.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  /// It holds everything that was sent up to and at this time. Below zero if the run never got past time 0.
  Time end = Duration::from_ns(-1);
};

/// A simulator that stands for the outside world.
class LiveSimulator : public Simulator {
 public:
  /// Adds the reasons for which a run has no hope. It leaves nothing behind.
  virtual void check(Problems& problems) = 0;
  /// Comes before the first step. Returns the full path of the run's journal, or an empty one.
  virtual std::string prepare() { return {}; }
};

/// `simulator`, with all that it sends written to a file as the run goes. The file is made before the first
/// step and named in the log. It replaces none: if `path` is taken, a number goes before its extension. `at`
/// is where the path was given.
std::unique_ptr<LiveSimulator> keep_journal(std::unique_ptr<LiveSimulator> simulator, std::string path,
                                            const Location& at, const RunSetup& setup);

/// Checks the journal of a simulator with these ports. That of a killed run ends at its last whole step.
/// Throws an Error for any other file, and for other outputs.
Journal read_journal(const std::string& path, const Ports& ports);

/// A simulator that sends the journal's messages, as it reads them, and ignores its inputs. The journal must
/// outlive it.
std::unique_ptr<Simulator> replay(const Journal& journal);

}  // namespace simweft
