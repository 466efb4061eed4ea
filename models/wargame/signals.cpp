#include "signals.hpp"

namespace simweft::wargame {

void Signals::output(const State& s, Out& y) const {
  const Doctrine& doctrine = roster->doctrine;
  for (auto next = s.under_way.upper_bound(s.sent); next != s.under_way.end(); ++next) {
    const Roster::Unit& from = (*roster)[next->second.from];
    const Roster::Unit& to = (*roster)[next->second.to];
    (from.type->medium == Medium::voice ? y.voice : y.data)
        .send({next->first, from.id, to.id, to.net, doctrine.call_duration, doctrine.call_bits});
  }
  for (const Call& call : s.arrived) y.mail.send({call.to, call});
}

void Signals::internal(State& s, Context& context) const {
  s.arrived.clear();
  if (roster->comms == Comms::ideal) {
    for (const auto& [id, call] : std::exchange(s.under_way, {})) s.arrived.push_back(call);
  } else {
    while (!s.under_way.empty() && s.under_way.begin()->second.seen + roster->doctrine.stale < context.now())
      s.under_way.erase(s.under_way.begin());
  }
  s.sent = s.made;
}

void Signals::external(State& s, Duration /*elapsed*/, const In& x) const {
  for (const Reception& reception : x.heard) {
    if (const auto call = s.under_way.extract(reception.id)) s.arrived.push_back(call.mapped());
  }
  for (const Call& call : x.calls) s.under_way.emplace(++s.made, call);
}

}  // namespace simweft::wargame
