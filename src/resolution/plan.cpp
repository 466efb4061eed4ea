#include "plan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace simweft::resolution {
namespace {

using Need = Section::Need;

constexpr std::size_t max_levels = 256;
/// The defaults that keep a condition from thrashing: the wider ring of `near`, and the dwell in periods.
constexpr double beyond_factor = 1.25;
constexpr int dwell_periods = 3;

std::vector<std::string> read_levels(Section& section) {
  std::vector<std::string> levels = section.texts("levels", Need::required);
  if (section.get("levels") != nullptr && (levels.empty() || levels.size() > max_levels)) {
    section.problems().add(section.at("levels"),
                           fmt::format("`levels` must name 1 to {} levels, the coarsest first", max_levels));
    return {};
  }
  for (const std::string& level : levels) {
    if (std::ranges::count(levels, level) > 1)
      section.problems().add(section.at("levels"), in_quotes(level) + " is named twice");
  }
  return levels;
}

std::optional<Level> read_level(Section& section, std::string_view key, const Hierarchy& hierarchy) {
  std::optional<Level> level;
  if (const auto name = section.text(key))
    section.problems().attempt(section.at(key), [&] { level = hierarchy.level_named(*name); });
  return level;
}

/// From the keys `entities` and `each`.
Selection read_selection(Section& section, const Hierarchy& hierarchy) {
  std::vector<std::string> patterns = section.texts("entities", Need::required);
  const std::optional<Level> each = read_level(section, "each", hierarchy);
  Selection selection;
  if (patterns.empty()) return selection;
  section.problems().attempt(section.at("entities"),
                             [&] { selection = Selection(hierarchy, std::move(patterns), each); });
  return selection;
}

std::optional<StateExpression> read_condition(Section& section, std::string_view key,
                                              const formal::Class& formal) {
  std::optional<StateExpression> condition;
  if (const auto text = section.text(key))
    section.problems().attempt(section.at(key), [&] { condition.emplace(*text, formal); });
  return condition;
}

std::vector<std::size_t> read_position(Section& section, const formal::Class& formal) {
  const bool given = section.get("position") != nullptr;
  std::vector<std::size_t> position;
  try {
    for (const std::string& name : given ? section.texts("position") : std::vector<std::string>{"x", "y"}) {
      const Type& type = formal.attributes[position.emplace_back(formal.position(name))].type;
      if (!type.is_number() || type.unit != formal.attributes[position.front()].type.unit ||
          position.size() > 3) {
        throw Error("a position is one to three numbers in one unit");
      }
    }
    return position;
  } catch (const Error& error) {
    if (given) section.problems().add(section.at("position"), error.message(), error.hint());
    return {};
  }
}

Nearness read_nearness(const Setting& setting, const Plan& plan, Problems& problems) {
  Section section(setting, problems);
  if (plan.position.empty()) {
    problems.add(setting.key_at, "`near` needs to know where entities are",
                 R"(name the attributes in [entities], as in position = ["east", "north"])");
  }
  const std::string unit =
      plan.position.empty() ? "m" : plan.formal->attributes[plan.position.front()].type.unit;
  const auto within = section.number("within", unit, Need::required);
  Nearness near{.others = read_selection(section, plan.hierarchy),
                .within = within.value_or(1),
                .beyond = section.number("beyond", unit).value_or(within.value_or(1) * beyond_factor),
                .where = read_condition(section, "where", *plan.formal),
                .chain = section.boolean("chain").value_or(false)};
  if (!(near.within > 0)) problems.add(section.at("within"), "`within` must be above zero");
  if (within && near.beyond < near.within)
    problems.add(section.at("beyond"), "`beyond` must be at least `within`");
  section.finish();
  return near;
}

void check_trigger_keys(const Setting& entry, Problems& problems) {
  const auto has = [&](const char* key) { return entry.find(key) != nullptr; };
  if (!has("level") && !has("period")) problems.add(entry.at, "a switch needs a `level`, a `period` or both");
  if (!has("at") && !has("when") && !has("near"))
    problems.add(entry.at, "a switch needs `at`, `when` or `near`");
  for (const char* key : {"when", "near", "release", "dwell"}) {
    if (has("at") && has(key)) {
      problems.add(entry.find(key)->key_at, fmt::format("a switch with `at` takes no `{}`", key),
                   "write a second switch for that");
    }
  }
}

Trigger read_trigger(const Setting& entry, const Plan& plan, Problems& problems) {
  Section section(entry, problems);
  Trigger trigger{.name = section.text("name").value_or(fmt::format("switches[{}]", plan.triggers.size())),
                  .entities = read_selection(section, plan.hierarchy),
                  .wish = {read_level(section, "level", plan.hierarchy), section.duration("period")},
                  .at = section.duration("at"),
                  .when = read_condition(section, "when", *plan.formal),
                  .release = read_condition(section, "release", *plan.formal)};
  if (const Setting* near = section.get("near")) trigger.near = read_nearness(*near, plan, problems);
  const Duration period = std::max(plan.period, trigger.wish.period.value_or(Duration{}));
  trigger.dwell = section.duration("dwell").value_or(period * dwell_periods);
  section.finish();
  if (entry.form == Setting::Form::table) check_trigger_keys(entry, problems);
  problems.attempt(section.at("level"), [&] {
    for (const Entity entity : trigger.entities.members()) {
      if (trigger.wish.level) plan.owners.check(plan.hierarchy, entity, *trigger.wish.level);
    }
  });
  return trigger;
}

void add_owner(std::size_t position, Plan& plan, Problems& problems) {
  const formal::Interface& interface = (*plan.interfaces)[position];
  const formal::Ownership& owns = *interface.owns;
  Owner owner{position, interface.simulator, std::vector<bool>(plan.hierarchy.levels())};
  for (const std::string& name : owns.levels) {
    problems.attempt(owns.levels_at, [&] { owner.levels[plan.hierarchy.level_named(name)] = true; });
  }
  if (!problems.attempt(owns.entities_at,
                        [&] { owner.entities = Selection(plan.hierarchy, owns.entities, {}); }))
    return;
  for (const Owner& other : plan.owners.all) {
    const std::vector<Entity>& members = owner.entities.members();
    const auto shared =
        std::ranges::find_if(members, [&](Entity entity) { return other.entities.touches(entity); });
    for (Level level = 0; level < plan.hierarchy.levels() && shared != members.end(); ++level) {
      if (!owner.levels[level] || !other.levels[level]) continue;
      problems.add(
          owns.levels_at,
          fmt::format("both {} and {} would own {} at the level {}", other.name.text(), interface.simulator,
                      in_quotes(plan.hierarchy.id(*shared).text()), plan.hierarchy.level_name(level).text()),
          "give them different `levels` or `entities`");
    }
  }
  for (const formal::Binding& binding : interface.publications) {
    for (std::size_t i = 0; binding.formal == plan.formal && i < plan.owned.size(); ++i) {
      if (binding.gives[i]) plan.owned[i] = true;
    }
  }
  plan.owners.all.push_back(std::move(owner));
}

void check_publication(const formal::Interface& interface, const formal::Binding& binding, const Plan& plan,
                       Problems& problems) {
  const auto owns_all = [&](const Owner& owner) {
    return (*plan.interfaces)[owner.interface].owns->entities.empty();
  };
  for (std::size_t i = 0; i < plan.owned.size(); ++i) {
    const formal::Attribute& attribute = plan.formal->attributes[i];
    if (binding.gives[i] && attribute.is_computed()) {
      problems.add(binding.at("map"),
                   fmt::format("`{}` is computed by its function, so it cannot be published", attribute.name),
                   R"(give it a rule for the way down: disaggregate = "shift", "scale" or "copy")");
    } else if (binding.gives[i] && plan.owned[i] && !interface.owns &&
               std::ranges::any_of(plan.owners.all, owns_all)) {
      problems.add(binding.at("attributes"),
                   fmt::format("`{}` is published by the entities' owners, so {} cannot publish it",
                               attribute.name, interface.simulator),
                   "list only others in `attributes`, or send the owners an interaction");
    }
  }
}

void add_audience(std::size_t interface, const formal::Binding& binding, Plan& plan, Problems& problems) {
  Audience audience{interface, &binding};
  if (!binding.level.empty()) {
    problems.attempt(binding.at("level"),
                     [&] { audience.level = plan.hierarchy.level_named(binding.level); });
  }
  problems.attempt(binding.at("entities"),
                   [&] { audience.entities = Selection(plan.hierarchy, binding.entities, audience.level); });
  plan.audiences.push_back(std::move(audience));
}

void check_splits(const formal::Class& interaction, const formal::Class& entities, Problems& problems) {
  for (const formal::Attribute& amount : interaction.attributes) {
    if (amount.split.empty()) continue;
    problems.attempt(amount.at, [&] {
      const Kind kind = amount.type.kind;
      if (!entities.attributes[entities.position(amount.split)].type.is_number() || kind < Kind::integer ||
          kind > Kind::real) {
        throw Error(fmt::format("to split `{}` by `{}`, both must be numbers", amount.name, amount.split));
      }
    });
  }
}

void read_participants(Plan& plan, Problems& problems) {
  const std::vector<formal::Interface>& interfaces = *plan.interfaces;
  plan.owned.resize(plan.formal->attributes.size());
  for (std::size_t i = 0; i < interfaces.size(); ++i) {
    if (interfaces[i].owns) add_owner(i, plan, problems);
  }
  for (std::size_t i = 0; i < interfaces.size(); ++i) {
    for (const formal::Binding& binding : interfaces[i].publications) {
      if (binding.formal == plan.formal) check_publication(interfaces[i], binding, plan, problems);
    }
    for (const formal::Binding& binding : interfaces[i].subscriptions) {
      if (binding.formal->resolved) add_audience(i, binding, plan, problems);
    }
  }
}

}  // namespace

bool Owners::claim(Entity entity) const {
  return std::ranges::any_of(all, [&](const Owner& owner) { return owner.entities.touches(entity); });
}

Owners::Position Owners::of(Entity entity, Level level) const {
  const auto found = std::ranges::find_if(
      all, [&](const Owner& owner) { return owner.levels[level] && owner.entities.covers(entity); });
  return found == all.end() ? nobody : static_cast<Position>(found - all.begin());
}

void Owners::check(const Hierarchy& hierarchy, Entity entity, Level level) const {
  hierarchy.for_each_at(entity, level, [&](Entity each) {
    if (!claim(each) || of(each, level) != nobody) return;
    throw Error(fmt::format("no simulator owns {} at the level {}", in_quotes(hierarchy.id(each).text()),
                            hierarchy.level_name(level).text()),
                "choose another level, or add this one to a simulator's `owns.levels`");
  });
}

std::optional<Plan> read_plan(Section& scenario, const formal::Classes& classes,
                              std::vector<formal::Interface> interfaces, InputFiles& files) {
  Problems& problems = scenario.problems();
  const std::size_t before = problems.size();
  const std::span<const Setting> switches = scenario.items("switches");
  if (!classes.has_hierarchy) {
    if (!switches.empty())
      problems.add(scenario.at("switches"), "a switch needs a hierarchy", "add [entities]");
    return std::nullopt;
  }
  Section section(*scenario.get("entities"), problems);
  if (const auto name = section.text("class", Need::required); name && !classes.entities) {
    problems.attempt(section.at("class"), [&] {
      throw Error(fmt::format("`{}` is not an object class", classes.find(*name)->name));
    });
  }
  if (!classes.entities) return std::nullopt;

  Plan plan{.classes = classes,
            .formal = classes.entities,
            .interfaces = std::make_shared<const std::vector<formal::Interface>>(std::move(interfaces)),
            .hierarchy = Hierarchy(read_levels(section)),
            .rules = Rules(*classes.entities, problems),
            .period = section.duration("period").value_or(Duration{}),
            .delay = section.duration("delay").value_or(Duration{}),
            .position = read_position(section, *classes.entities)};
  for (const auto& formal : classes.all) check_splits(*formal, *plan.formal, problems);
  if (plan.hierarchy.levels() == 0) return std::nullopt;
  plan.level = read_level(section, "level", plan.hierarchy).value_or(plan.hierarchy.levels() - 1);
  const bool has_roster = read_roster(section, plan, files);
  section.finish();
  if (!has_roster) return std::nullopt;

  read_participants(plan, problems);
  problems.attempt(section.at("level"), [&] {
    for (const Entity root : plan.hierarchy.roots()) plan.owners.check(plan.hierarchy, root, plan.level);
  });
  for (const Setting& entry : switches) plan.triggers.push_back(read_trigger(entry, plan, problems));
  return problems.size() == before ? std::optional(std::move(plan)) : std::nullopt;
}

}  // namespace simweft::resolution
