#include "simweft/models/water/hydraulics.hpp"

#include <algorithm>
#include <numbers>

#include "components.hpp"
#include "simweft/network/checks.hpp"

namespace simweft::water {

using namespace network;

namespace {

constexpr double gravity = 9.80665;
constexpr double water_density = 1000;

void pour(const Tank& tank, Tank::State& s, double volume) {
  if (tank.boundary) {
    s.volume += volume;
    return;
  }
  s.level += volume / tank.area;
  s.volume = s.level * tank.area;
}

/// By how much a m3 changes the level.
double rise(const Tank& tank) { return tank.boundary ? 0 : 1 / tank.area; }

void assess(const Soil& soil, Soil::State& s) {
  constexpr double radians_per_degree = std::numbers::pi / 180;
  const double beta = soil.incline * radians_per_degree;
  const double weight = soil.density * gravity * soil.depth;
  const double pressure = (weight - water_density * gravity * s.table) * std::cos(beta) * std::cos(beta);
  s.safety = (1000 * soil.cohesion + pressure * std::tan(soil.friction * radians_per_degree)) /
             (weight * std::sin(beta) * std::cos(beta));
  s.storage = soil.boundary ? 0 : (s.unsaturated + soil.porosity * s.table) * soil.length;
}

}  // namespace

void Tank::validate() const {
  check_positive("area", area);
  check_not_negative("inflow", inflow);
}

void Tank::init(State& s) const { pour(*this, s, 0); }

void Tank::receive(State& s, Self<Tank>& self) const {
  pour(*this, s, total_received(self.links.outfall) - total_received(self.links.intake));
}

void Tank::step(State& s, Self<Tank>& self) const {
  double flow = inflow;
  double total = 0;
  for (const auto& other : self.links.pipe) {
    const double conductance = std::min(other.here().conductance, other.there().conductance);
    flow += checked_amount(conductance, "conductance", "m2/s") * (other.state<Tank>().level - s.level);
    total += conductance;
  }
  require_stable(total * self.step().seconds() * rise(*this));
  pour(*this, s, flow * self.step().seconds());
}

void Gate::validate() const {
  check_not_negative("opening", opening);
  check_share("discharge_coefficient", discharge_coefficient);
}

void Gate::step(State& s, Self<Gate>& self) const {
  const auto above = only_neighbour(self.links.intake, "intake");
  const auto below = only_neighbour(self.links.outfall, "outfall");
  const double head = std::max(above.state<Tank>().level - below.state<Tank>().level, 0.0);
  double volume = discharge_coefficient * opening * std::sqrt(2 * gravity * head) * self.step().seconds();
  // The flow stops where the levels meet.
  const double closing = rise(above.params<Tank>()) + rise(below.params<Tank>());
  if (volume * closing > head) volume = head / closing;
  s.flow = volume / self.step().seconds();
  if (volume <= 0) return;
  above.send(volume);
  below.send(volume);
}

void Soil::validate() const {
  check_positive("length", length);
  check_positive("depth", depth);
  check_positive("conductivity", conductivity);
  check_positive("porosity", porosity);
  check_share("porosity", porosity);
  check_not_negative("rain", rain);
  check_positive("soaking", soaking);
  check_not_negative("cohesion", cohesion);
  check_positive("density", density);
  if (!(incline > 0 && incline < 90)) throw ParameterError("incline", "must be above 0 and below 90");
  if (!(friction >= 0 && friction < 90)) throw ParameterError("friction", "must be from 0 to below 90");
}

void Soil::init(State& s) const { assess(*this, s); }

void Soil::step(State& s, Self<Soil>& self) const {
  const double days = self.step().seconds() / seconds_per_day;
  double inflow = 0;
  double exchange = 0;
  for (const auto& neighbour : self.links.seepage) {
    const Soil& other = neighbour.params<Soil>();
    const double table = neighbour.state<Soil>().table;
    const double head = (other.bed + table) - (bed + s.table);
    // No thicker than where the water comes from, so a dry column gives none.
    const double thickness = std::min((table + s.table) / 2, head > 0 ? table : s.table.value);
    const double ease = 2 * days / (length / conductivity + other.length / other.conductivity);
    inflow += ease * thickness * head;
    exchange += ease * std::max(thickness, -head);
  }
  if (boundary) {
    s.lost += inflow;
  } else {
    require_stable(exchange / (porosity * length));
    s.unsaturated += rain * days / mm_per_m;
    s.gained += rain * days / mm_per_m * length;
    const double recharge = s.unsaturated * -std::expm1(-days / soaking);
    s.unsaturated -= recharge;
    s.table += (recharge + inflow / length) / porosity;
    s.lost += std::max(s.table - depth, 0.0) * porosity * length;
    s.table = std::min(s.table, depth);
  }
  assess(*this, s);
}

void add_hydraulics(Registry& registry) {
  add_component<Gate>(registry, "water.Gate", "lets water from one tank into another, and none back");
  add_component<Soil>(registry, "water.Soil", "a column of a slope, with unsaturated and saturated soil");
  add_component<Tank>(registry, "water.Tank", "open water, which levels out through pipes and gates");
}

}  // namespace simweft::water
