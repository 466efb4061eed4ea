#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/core/settings.hpp"
#include "simweft/results/run.hpp"

namespace simweft {

namespace results {
struct MeasureSpec;
}

/// The `[measures]` table, read once. It serves any number of runs at the same time.
class MeasurePlan {
 public:
  /// No measures.
  MeasurePlan() = default;
  /// Reads each entry of `table`, and adds the problems that show without the simulators.
  MeasurePlan(const Setting& table, Problems& problems);

  /// In byte order.
  std::vector<std::string> names() const;

 private:
  friend class Measures;
  std::vector<std::shared_ptr<const results::MeasureSpec>> specs_;
};

/// Works out a plan's measures during one run.
class Measures final : public Observer {
 public:
  /// Adds the problems with ports, fields, units and expressions. `start` is the date of time 0.
  Measures(const MeasurePlan& plan, const CouplingScheme& scheme, std::optional<Date> start, Time until,
           Problems& problems);
  ~Measures() override;

  /// Whether a measure reads the port.
  bool reads(Endpoint output) const;
  /// Whether no measure reads any, so that the bus need not be observed.
  bool idle() const;
  /// The unit of a measure or of one of its groups, which may be empty. Throws an Error with a hint for an
  /// unknown name.
  const std::string& unit(std::string_view name) const;

  void sent(Tag tag, Endpoint from, const Value& value) override;

  /// The values for a run that has come to `end`, in the order of their names. The run may go on afterwards.
  /// Throws a RunError if a measure has too many groups.
  std::vector<Measured> values(Time end) const;
  /// Gives a run that has ended its values. A measure with too many groups is left out, with those that are
  /// worked out from it, and fails the run.
  void conclude(RunResult& result) const;

  /// What has built up so far, for a checkpoint, and its way back into measures of the same plan.
  Value save() const;
  void restore(const Value& state);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft
