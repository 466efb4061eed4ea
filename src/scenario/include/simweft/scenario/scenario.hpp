#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "simweft/results/recorder.hpp"
#include "simweft/scenario/file.hpp"

namespace simweft {

struct SystemPlan;
namespace formal {
struct Classes;
}

/// One design point of a scenario, read and checked once. Any number of runs may be made from it, on several
/// threads at the same time. A copy is cheap.
class Scenario {
 public:
  /// Reads the tables that the scenario leaves to others: `[study]` and `[solve]`.
  using ReadRest = std::function<void(const Setting& settings, Problems& problems)>;

  /// Throws an InputError with every problem. Problems with ports show only once the simulators are made, so
  /// they are made here if there are other problems to report, and otherwise left to the first Run.
  Scenario(const ScenarioFile& file, std::span<const Override> overrides, Monitor& monitor,
           const ReadRest& read_rest = {});

  /// As ScenarioFile::resolve() gave them.
  const Setting& settings() const;
  std::uint64_t seed() const;
  /// The classes of its formal data.
  const formal::Classes& classes() const;
  /// What its runs are made from, without the coupling.
  const Provenance& provenance() const;

 private:
  friend class Run;
  std::shared_ptr<const SystemPlan> plan_;
};

/// The names of the built-in models and those of `plugins`, or the descriptions of some of them.
/// A name that ends in .fmu is the path of an FMU.
std::string describe_models(std::span<const std::string> plugins, std::span<const std::string> names);

/// A Graphviz graph of what describe_coupling() gives.
std::string coupling_to_dot(const Value& coupling);

}  // namespace simweft
