#include "unit.hpp"

namespace simweft::wargame {
namespace {

bool is_under_way(const Manoeuvre::State& s) { return s.status.active && s.goal && *s.goal != s.status.at; }

Point position_at(Time time, const Manoeuvre::State& s, double speed) {
  const Point from = s.status.at;
  if (!is_under_way(s)) return from;
  const double share = speed * (time - s.now).seconds() / distance(from, *s.goal);
  return share < 1 ? Point{from.x + share * (s.goal->x - from.x), from.y + share * (s.goal->y - from.y)}
                   : *s.goal;
}

}  // namespace

Duration Manoeuvre::time_advance(const State& s) const {
  if (s.has_news) return {};
  return is_under_way(s) ? next_tick(s.now, s.status.period) - s.now : never;
}

void Manoeuvre::output(const State& s, Out& y, const Context& context) const {
  y.move.send({self.index, position_at(context.now(), s, self.type().speed), s.status.placing});
}

void Manoeuvre::internal(State& s, Context& context) const {
  s.status.at = position_at(context.now(), s, self.type().speed);
  s.now = context.now();
  s.has_news = false;
}

void Manoeuvre::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  Point at = position_at(context.now(), s, self.type().speed);
  s.has_news = s.has_news || at != s.status.at;
  s.now = context.now();
  for (const Status& status : x.status) {
    if (status.placing != s.status.placing) at = status.at;
    s.status = status;
  }
  s.status.at = at;
  for (const Course& course : x.course) s.goal = course.goal;
}

}  // namespace simweft::wargame
