#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/adapter/interface.hpp"
#include "simweft/bus/blueprint.hpp"
#include "simweft/bus/coupling.hpp"

/// The built-in simulator that keeps a hierarchy of entities: their states at every level, their resolution,
/// and their owners. See docs/resolution.md.
namespace simweft::resolution {

inline constexpr std::string_view simulator_name = "entities";

/// What a host sends to the input `host`. `entity` is an id or a pattern; what is absent stays as it is.
struct SwitchRequest {
  std::string entity;
  std::optional<std::string> level;
  std::optional<Duration> period;
  /// Comes back as `by` in the answers, so that a host can tell which request they belong to.
  std::optional<std::string> by;
  SIMWEFT_FIELDS(entity, level, period, by)
};

/// `unchanged` is a switch that was accepted and asks for what is wanted already.
SIMWEFT_ENUM(Verdict, done, unchanged, refused)

/// What the output `switches` says of each request, and of each condition that begins or ends.
struct SwitchRecord {
  std::string entity;
  Verdict verdict = Verdict::done;
  formal::Cause cause = formal::Cause::host;
  /// The name of the entry in `[[switches]]`, the simulator that asked, or what a host's request gave as
  /// `by`, which is "host" by default.
  std::string by;
  /// The entity's finest level and shortest period before and after. After a refusal, what was asked for.
  std::string from_level;
  std::string level;
  Duration from_period;
  Duration period;
  /// Why it was refused.
  std::string reason;
  /// The entity's position at the time; empty if entities have none.
  std::vector<double> position;
  SIMWEFT_FIELDS(entity, verdict, cause, by, from_level, level, from_period, period, reason, position)
};

/// What the output `owners` says whenever an entity goes live or changes its owner or period. It takes the
/// place of all that was said of its parts and its wholes.
struct OwnerRecord {
  std::string entity;
  std::string level;
  Duration period;
  /// A simulator's name. It is "entities" between two owners, and where no simulator owns the entity.
  std::string owner;
  SIMWEFT_FIELDS(entity, level, period, owner)
};

/// What the output `ignored` says of an update or an interaction that had no effect.
struct IgnoredRecord {
  std::string entity;
  /// The simulator that sent the update, or the interaction's class.
  std::string source;
  std::string reason;
  SIMWEFT_FIELDS(entity, source, reason)
};

class EntitiesBlueprint : public Blueprint {
 public:
  /// Links the simulator to the adapters. All of them must be in the scheme.
  virtual void link(CouplingScheme& scheme) const = 0;
};

/// Reads `entities` and `switches` from the top of a scenario. Null if it has no hierarchy, or after adding
/// problems.
std::unique_ptr<const EntitiesBlueprint> read_entities(Section& scenario, const formal::Classes& classes,
                                                       std::vector<formal::Interface> interfaces,
                                                       InputFiles& files);

}  // namespace simweft::resolution
