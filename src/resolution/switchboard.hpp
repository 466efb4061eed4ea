#pragma once

#include <vector>

#include "conditions.hpp"
#include "world.hpp"

namespace simweft::resolution {

/// Gathers a tag's switches from the host, the models and the conditions, decides among them, and records
/// each one.
///
/// The host comes first, then models, then conditions. Among equals the finer level comes first, then the
/// shorter period. A switch that goes against an order before it in this line is refused whole.
class Switchboard {
 public:
  explicit Switchboard(World& world);

  void request(const SwitchRequest& request, formal::Cause cause, const std::string& by);
  /// Notes that the state of `entity` has changed.
  void notice(Entity entity) {
    for (auto& [trigger, condition] : conditions_) condition.notice(entity);
  }
  void decide(Time now);
  /// When it next has something to decide by itself.
  Time next() const;

  Value save() const;
  void restore(const Value& state);

 private:
  struct Motion {
    Entity entity;
    Wish wish;
    formal::Cause cause;
    std::string by;
    std::uint32_t trigger = 0;
  };

  void gather(Time now);
  void carry_out(const Motion& motion);
  bool claim(const Motion& motion, Entity scope);

  World& world_;
  std::vector<std::pair<std::uint32_t, Condition>> conditions_;
  /// The triggers with `at` that are still to come.
  formal::Pacer schedule_;
  std::vector<Motion> motions_;
};

}  // namespace simweft::resolution
