#include "switchboard.hpp"

#include <algorithm>
#include <tuple>

#include "simweft/core/saved.hpp"

namespace simweft::resolution {

using formal::Cause;

Switchboard::Switchboard(World& world) : world_(world) {
  for (std::uint32_t i = 0; i < world.plan.triggers.size(); ++i) {
    Trigger& trigger = world.plan.triggers[i];
    if (trigger.at) {
      schedule_.mark(i, *trigger.at);
    } else {
      conditions_.emplace_back(i, Condition(trigger, world.plan, world.states));
    }
  }
}

void Switchboard::request(const SwitchRequest& request, Cause cause, const std::string& by) {
  const Hierarchy& hierarchy = world_.plan.hierarchy;
  try {
    Wish wish{.period = request.period};
    if (request.level && !request.level->empty()) wish.level = hierarchy.level_named(*request.level);
    if (!wish.level && !wish.period) throw Error("it asks for neither a level nor a period");
    if (wish.period && (wish.period < Duration{} || wish.period->is_never()))
      throw Error("a period must be finite and not negative");
    const std::vector<Entity> entities = hierarchy.matching(request.entity);
    if (entities.empty()) throw Error("there is no such entity");
    for (const Entity entity : entities) motions_.push_back({entity, wish, cause, by});
  } catch (const Error& error) {
    world_.send(outlet::switches, to_value(SwitchRecord{.entity = request.entity,
                                                        .verdict = Verdict::refused,
                                                        .cause = cause,
                                                        .by = by,
                                                        .level = request.level.value_or(""),
                                                        .period = request.period.value_or(Duration{}),
                                                        .reason = error.message()}));
  }
}

void Switchboard::gather(Time now) {
  for (const std::uint32_t due : schedule_.take(now)) {
    const Trigger& trigger = world_.plan.triggers[due];
    for (const Entity entity : trigger.entities.members())
      motions_.push_back({entity, trigger.wish, Cause::host, trigger.name});
  }
  std::vector<Condition::Edge> edges;
  for (auto& [position, condition] : conditions_) {
    const Trigger& trigger = world_.plan.triggers[position];
    condition.evaluate(now, edges);
    for (const auto [entity, met] : edges) {
      motions_.push_back(
          {entity, trigger.wish, met ? Cause::condition : Cause::release, trigger.name, position});
    }
    edges.clear();
  }
}

void Switchboard::decide(Time now) {
  gather(now);
  if (motions_.empty()) return;
  std::ranges::stable_sort(motions_, {}, [](const Motion& motion) {
    return std::tuple(motion.cause, motion.wish.level ? -*motion.wish.level : 1,
                      motion.wish.period.value_or(never));
  });
  for (const Motion& motion : motions_) carry_out(motion);
  motions_.clear();
  world_.claims.end_step();
}

/// Returns whether it changed what is wanted, or throws the reason for refusing it.
bool Switchboard::claim(const Motion& motion, Entity scope) {
  Claims& claims = world_.claims;
  const Claims::Hold hold{motion.trigger, motion.entity, scope, motion.wish};
  if (motion.cause == Cause::release) return claims.release(hold);
  if (world_.states.is_removed(motion.entity)) throw Error("the entity has been removed");
  if (motion.wish.level) world_.plan.owners.check(world_.plan.hierarchy, scope, *motion.wish.level);
  claims.check_orders(scope, motion.wish);
  if (motion.cause == Cause::model) claims.check_holds(scope, motion.wish);
  return motion.cause == Cause::condition ? claims.hold(hold) : claims.order(scope, motion.wish, motion.by);
}

void Switchboard::carry_out(const Motion& motion) {
  const Hierarchy& hierarchy = world_.plan.hierarchy;
  const Entity scope = motion.wish.level ? hierarchy.lift(motion.entity, *motion.wish.level) : motion.entity;
  Wish result{world_.claims.level(scope), world_.claims.period(scope)};
  SwitchRecord record{.entity = hierarchy.id(motion.entity).text(),
                      .cause = motion.cause,
                      .by = motion.by,
                      .from_level = hierarchy.level_name(*result.level).text(),
                      .from_period = *result.period};
  const Entity region = world_.custody.region(scope);
  try {
    record.verdict = claim(motion, scope) ? Verdict::done : Verdict::unchanged;
    result = {world_.claims.level(scope), world_.claims.period(scope)};
  } catch (const Error& error) {
    record.verdict = Verdict::refused;
    record.reason = error.message();
    result = {motion.wish.level.value_or(*result.level), motion.wish.period.value_or(*result.period)};
  }
  if (record.verdict == Verdict::done) world_.custody.unsettle(region, motion.cause);

  record.level = hierarchy.level_name(*result.level).text();
  record.period = *result.period;
  for (const std::size_t axis : world_.plan.position)
    record.position.push_back(world_.states.get(motion.entity)[axis].number());
  world_.send(outlet::switches, to_value(record));
}

Time Switchboard::next() const {
  Time next = schedule_.next();
  for (const auto& [trigger, condition] : conditions_) next = std::min(next, condition.next());
  return next;
}

Value Switchboard::save() const {
  std::vector<Value> parts{to_value(schedule_)};
  for (const auto& [trigger, condition] : conditions_) parts.push_back(condition.save());
  return Value::list(std::move(parts));
}

void Switchboard::restore(const Value& state) {
  if (state.items().size() != conditions_.size() + 1)
    throw Error("the saved state is of a hierarchy with other switches");
  const Value* part = state.items().data();
  assign(schedule_, *part++);
  check_saved(schedule_.is_sound(world_.plan.triggers.size()), "the switches that are to come");
  for (auto& [trigger, condition] : conditions_) condition.restore(*part++);
}

}  // namespace simweft::resolution
