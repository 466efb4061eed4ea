#include "unit.hpp"

namespace simweft::wargame {
namespace {

void lay_guns(FireSupport::State& s, const Doctrine& doctrine, Time now) {
  const std::optional<Call> mission = std::exchange(s.waiting, std::nullopt);
  if (mission && now <= mission->seen + doctrine.stale) s.aim = mission->target;
  s.wait = s.aim ? doctrine.laying : never;
}

}  // namespace

void FireSupport::output(const State& s, Out& y) const {
  if (s.aim) y.salvo.send({self.index, *s.aim});
}

void FireSupport::internal(State& s, Context& context) const {
  if (!s.aim) return lay_guns(s, self.doctrine(), context.now());
  s.aim.reset();
  s.wait = self.type().reload;
}

void FireSupport::external(State& s, Duration elapsed, const In& x, Context& context) const {
  s.wait -= elapsed;
  for (const Call& mission : x.mission) {
    if (!s.waiting || mission.seen >= s.waiting->seen) s.waiting = mission;
  }
  if (!x.status.empty() && !x.status.back().active) s = {};
  if (s.wait == never) lay_guns(s, self.doctrine(), context.now());
}

}  // namespace simweft::wargame
