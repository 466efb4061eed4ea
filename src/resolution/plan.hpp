#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hierarchy.hpp"
#include "rules.hpp"
#include "simweft/adapter/interface.hpp"
#include "simweft/bus/blueprint.hpp"

namespace simweft::resolution {

/// A resolution that somebody asks for. What it leaves out stays as it is.
struct Wish {
  std::optional<Level> level;
  std::optional<Duration> period;
  SIMWEFT_FIELDS(level, period)
};

struct Nearness {
  Selection others;
  /// In the unit of the position.
  double within = 0;
  double beyond = 0;
  std::optional<StateExpression> where;
  bool chain = false;
};

/// One entry of `[[switches]]`: either scheduled, or a condition.
struct Trigger {
  std::string name;
  Selection entities;
  Wish wish;

  std::optional<Time> at;

  std::optional<StateExpression> when;
  std::optional<StateExpression> release;
  std::optional<Nearness> near;
  Duration dwell;
};

/// A simulator with `owns`.
struct Owner {
  /// Its position among the interfaces.
  std::size_t interface = 0;
  Value name;
  std::vector<bool> levels;
  Selection entities;
};

/// Which simulator owns which entity at which level.
struct Owners {
  using Position = std::uint16_t;
  static constexpr Position nobody = 0xffff;

  std::vector<Owner> all;

  /// Whether some simulator owns the entity, or a part of it, at some level.
  bool claim(Entity entity) const;
  Position of(Entity entity, Level level) const;
  /// Throws an Error if some of what shows `entity` at `level` would be left with nobody to simulate it.
  void check(const Hierarchy& hierarchy, Entity entity, Level level) const;
};

/// A subscription that the entities serve.
struct Audience {
  std::size_t interface = 0;
  const formal::Binding* binding = nullptr;
  /// Without one, it follows each entity's present level.
  std::optional<Level> level;
  Selection entities;
};

/// The hierarchy as a scenario describes it, read and checked. A run works on a copy.
struct Plan {
  formal::Classes classes;
  std::shared_ptr<const formal::Class> formal;
  std::shared_ptr<const std::vector<formal::Interface>> interfaces;
  Hierarchy hierarchy;
  Rules rules;
  /// One state after another.
  std::vector<Value> initial;

  /// The resolution at the start.
  Level level = 0;
  Duration period;
  Duration delay;
  /// The attributes that say where an entity is; empty if there are none.
  std::vector<std::size_t> position;

  std::vector<Trigger> triggers;
  Owners owners;
  std::vector<Audience> audiences;
  /// For each attribute, whether an owner publishes it.
  std::vector<bool> owned;
};

/// Reads `[entities]` and `[[switches]]`, or adds problems.
std::optional<Plan> read_plan(Section& scenario, const formal::Classes& classes,
                              std::vector<formal::Interface> interfaces, InputFiles& files);

/// Fills the plan's hierarchy and initial states from the table that `entities` names. Returns whether the
/// hierarchy is sound.
bool read_roster(Section& entities, Plan& plan, InputFiles& files);

/// An entity's state before anything is said of it: defaults, zeros for computed attributes, the rest absent.
std::vector<Value> blank_state(const formal::Class& formal);

}  // namespace simweft::resolution
