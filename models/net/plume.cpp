#include "simweft/models/net/plume.hpp"

#include <algorithm>

#include "simweft/network/checks.hpp"

namespace simweft::net {

using namespace network;

namespace {

Point offset_to(Point from, Point to) { return {to.x - from.x, to.y - from.y}; }

/// The share of its mass that a cell hands in a second to the neighbour at that offset.
double handed_on(const Air& air, Point offset) {
  const double drift = std::max(air.wind_x * offset.x + air.wind_y * offset.y, 0.0);
  return (air.diffusivity + drift) / (offset.x * offset.x + offset.y * offset.y);
}

Point way_out(const Air& air, double mass, Self<Air>& self) {
  Point downhill;
  for (const auto& other : self.links.near) {
    const Point offset = offset_to(self.position(), other.position());
    const double fall = mass - other.state<Air>().mass;
    downhill = {downhill.x + fall * offset.x, downhill.y + fall * offset.y};
  }
  Point way = downhill;
  if (air.wind_x != 0 || air.wind_y != 0) {
    const double side = downhill.y * air.wind_x - downhill.x * air.wind_y < 0 ? -1 : 1;
    way = {-side * air.wind_y, side * air.wind_x};
  }
  const double length = std::hypot(way.x, way.y);
  return length > 0 ? Point{way.x / length, way.y / length} : Point{1, 0};
}

}  // namespace

void Air::validate() const {
  check_not_negative("diffusivity", diffusivity);
  check_positive("height", height);
}

void Air::init(State& /*s*/, Self<Air>& self) const {
  if (self.links.near.empty()) throw Error("it has no neighbours", "connect the kind `near` with `grid = 4`");
}

void Air::step(State& s, Self<Air>& self) const {
  double leaving = 0;
  double arriving = 0;
  for (const auto& other : self.links.near) {
    leaving += handed_on(*this, offset_to(self.position(), other.position()));
    arriving += handed_on(other.params<Air>(), offset_to(other.position(), self.position())) *
                other.state<Air>().mass;
  }
  require_stable(leaving * self.step().seconds());
  s.mass += (arriving - leaving * s.mass) * self.step().seconds();
}

void Air::input(State& s, const In& x, Self<Air>& self) const {
  constexpr double mg_per_kg = 1e6;
  const double side = self.me().distance_to(self.links.near[0]);
  for (const Probe& probe : x.probe) {
    const Point offset = offset_to(self.position(), probe.value);
    if (std::min(offset.x, offset.y) < -side / 2 || std::max(offset.x, offset.y) >= side / 2) continue;
    const double concentration = s.mass * mg_per_kg / (side * side * height);
    self.out.reading.send(Reading{probe.id, {concentration, way_out(*this, s.mass, self)}});
  }
}

void Evader::validate() const {
  check_positive("period", period.seconds());
  check_not_negative("threshold", threshold);
  check_not_negative("speed", speed);
}

void Evader::init(State& /*s*/, Self<Evader>& self) const {
  self.out.position.send(self.position());
  self.wake_after(period);
}

void Evader::wake(State& s, Self<Evader>& self) const {
  s.exposure += s.air.concentration * period.seconds() / 60;
  Point place = self.position();
  if (s.alarmed && speed > 0) {
    place.x += s.air.away.x * speed * period.seconds();
    place.y += s.air.away.y * speed * period.seconds();
    self.move_to(place);
  }
  s.air = {};
  s.alarmed = false;
  self.out.position.send(place);
  self.wake_after(period);
}

void Evader::input(State& s, const In& x) const {
  for (const AirSample& sample : x.sample) s.air = sample;
  s.alarmed = s.air.concentration > threshold;
}

}  // namespace simweft::net
