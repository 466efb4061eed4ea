#include "unit.hpp"

namespace simweft::wargame {

void Combat::internal(State& s, Context& context) const {
  constexpr double longest_wait = 1e9;
  s.wait = never;
  if (s.shooters == 0 || s.target == nobody) return;
  const double wait = context.random().exponential(1 / (s.shooters * self.type().kill_rate));
  if (wait < longest_wait) s.wait = seconds(wait);
}

void Combat::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  for (const Status& status : x.status) s.shooters = status.active ? status.strength : 0;
  for (const UnitIndex target : x.target) s.target = target;
  // The wait has no memory, so drawing it anew at the new rate is exact.
  internal(s, context);
}

}  // namespace simweft::wargame
