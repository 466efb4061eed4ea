#include "simweft/models/net/plant.hpp"

#include <numbers>

#include "simweft/network/checks.hpp"

namespace simweft::net {

using namespace network;

namespace {

void carry_more(Shoot::State& s, Self<Shoot>& self, std::int64_t tips) {
  s.carried += tips;
  const std::optional<Peer> parent = self.me().parent();
  if (!parent) return;
  if (const auto stem = self.links.stem.to(*parent)) stem->send(tips);
}

}  // namespace

void Shoot::validate() const {
  check_positive("interval", interval.seconds());
  check_positive("taper", taper);
  check_not_negative("branching", branching);
  check_not_negative("wobble", wobble);
}

void Shoot::init(State& s, Self<Shoot>& self) const {
  self.wake_after(s.generation < generations ? interval : never);
}

void Shoot::receive(State& s, Self<Shoot>& self) const {
  carry_more(s, self, std::llround(total_received(self.links.stem)));
}

void Shoot::wake(State& s, Self<Shoot>& self) const {
  s.tip = false;
  self.clone(self.links.stem, [](State& clone) { clone.mature = true; });
  if (!s.mature) return;
  const double turn = s.generation % 2 == 0 ? branching : -branching;
  self.clone(self.links.stem, [turn](State& clone) {
    clone.mature = false;
    clone.heading += turn;
  });
  carry_more(s, self, 1);
}

void Shoot::born(State& s, Self<Shoot>& self) const {
  if (s.generation < INT64_MAX) ++s.generation;
  s.tip = true;
  s.carried = 1;
  s.length *= taper;
  s.heading += wobble * (2 * self.random().uniform() - 1);
  const double angle = s.heading * std::numbers::pi / 180;
  const Point base = self.position();
  self.move_to({base.x + s.length * std::sin(angle), base.y + s.length * std::cos(angle)});
  init(s, self);
}

}  // namespace simweft::net
