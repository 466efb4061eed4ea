#include <algorithm>

#include "unit.hpp"

namespace simweft::wargame {

void Detection::output(const State& s, Out& y) const {
  s.has_news ? y.noticed.send(s.noticed) : y.look.send({self.index});
}

void Detection::internal(State& s, Context& context) const {
  s.now = context.now();
  if (!std::exchange(s.has_news, false)) s.next_look = next_tick(s.now, s.period);
}

void Detection::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  s.now = context.now();
  for (const Status& status : x.status) {
    if (!status.active) {
      s = {.now = s.now};
    } else if (status.period != s.period) {
      s.next_look = s.next_look == never ? s.now : next_tick(s.now, status.period);
      s.period = status.period;
    }
  }
  if (x.sight.empty() || s.next_look == never) return;

  const Sight before = std::exchange(s.noticed, {});
  const double periods_to_notice = self.type().acquire.seconds() / s.period.seconds();
  for (const Contact& contact : x.sight.back().contacts()) {
    const bool is_known = std::ranges::count(before.contacts(), contact.unit, &Contact::unit) > 0;
    if (is_known || context.random().exponential(periods_to_notice) < 1)
      s.noticed.nearest[s.noticed.count++] = contact;
  }
  s.has_news = s.has_news || before.count + s.noticed.count > 0;
}

}  // namespace simweft::wargame
