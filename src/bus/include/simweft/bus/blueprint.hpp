#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "simweft/bus/simulator.hpp"
#include "simweft/core/random.hpp"
#include "simweft/core/settings.hpp"

namespace simweft {

class Monitor;

/// What a simulator is told about the run that it is made for.
struct RunSetup {
  std::string name;
  /// Its own stream, derived from the seed, the replication and the name.
  Random random;
  Time until;
  /// The date of time 0, if the run has one.
  std::optional<Date> start;
  Monitor& monitor;
};

/// A simulator as a scenario describes it, read and checked once. It makes a fresh simulator for each run, on
/// any number of threads at the same time.
///
/// Each kind has one function that reads its keys from a Section and returns a blueprint, or null after
/// adding problems. The caller reads `kind` and `step`, and finishes the section.
class Blueprint {
 public:
  virtual ~Blueprint() = default;

  /// The simulator, with its ports known and its first step yet to come. It may refer to the blueprint.
  /// Throws an InputError where the user's input is at fault, and any other Error where the simulator failed.
  virtual std::unique_ptr<Simulator> create(const RunSetup& setup) const = 0;

  /// The first date in its data. The earliest of these is the run's start unless the scenario gives one.
  virtual std::optional<Date> first_date() const { return std::nullopt; }

  /// Adds the problems that depend on the run. `used` says of each output port whether the scenario links it,
  /// measures it or names it for recording.
  virtual void check_use(const RunSetup& /*setup*/, const std::vector<bool>& /*used*/,
                         Problems& /*problems*/) const {}
  /// The same for the ports that are linked or measured, and so must send all that they stand for.
  virtual void check_readers(const RunSetup& /*setup*/, const std::vector<bool>& /*read*/,
                             Problems& /*problems*/) const {}
};

/// Finds the files that a scenario names, and keeps their list so that results can hold their hashes.
class InputFiles {
 public:
  /// `folder` is the scenario's.
  explicit InputFiles(std::string folder) : folder_(std::move(folder)) {}

  const std::string& folder() const { return folder_; }

  /// The path of the existing file that `setting` names, relative to the file in which it was written; or
  /// nothing after adding a problem. A path from the command line may also be relative to the current folder.
  std::optional<std::string> find(const Setting& setting, Problems& problems);
  /// The same for a key that is required.
  std::optional<std::string> find(Section& section, std::string_view key);

  /// Notes a file that was found in another way.
  void add(const std::string& path);
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::string folder_;
  std::vector<std::string> paths_;
  std::set<std::string> known_;
};

}  // namespace simweft
