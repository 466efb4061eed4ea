#include "simweft/models/water/irrigation.hpp"

#include <algorithm>
#include <numbers>

#include "components.hpp"
#include "simweft/network/checks.hpp"

namespace simweft::water {

using namespace network;

namespace {

constexpr double days_per_year = 365;

double step_days(const AnySelf& self) { return self.step().seconds() / seconds_per_day; }

/// Into [0, a year).
double within_year(double days) { return days - days_per_year * std::floor(days / days_per_year); }

/// From 1.
double day_of_year(const AnySelf& self) {
  namespace chrono = std::chrono;
  const std::optional<Date> date = self.date();
  if (!date) throw Error("it needs the date", "set `run.start`, or play a table that has dates");
  const chrono::sys_days today = chrono::floor<chrono::days>(*date);
  const chrono::sys_days new_year = chrono::year_month_day(today).year() / chrono::January / 1;
  return static_cast<double>((today - new_year).count() + 1);
}

const Atmosphere::State& weather(const UndirectedLinks<>& air) {
  return only_neighbour(air, "air").state<Atmosphere>();
}

/// The radiation above the atmosphere, as the mm of water that it evaporates in a day: FAO-56, 20 to 25.
double radiation(double latitude, double day) {
  using std::numbers::pi;
  const double phi = latitude * pi / 180;
  const double angle = 2 * pi * day / 365;
  const double sun = 0.409 * std::sin(angle - 1.39);
  const double sunset = std::acos(std::clamp(-std::tan(phi) * std::tan(sun), -1.0, 1.0));
  return 0.408 * 24 * 60 / pi * 0.0820 * (1 + 0.033 * std::cos(angle)) *
         (sunset * std::sin(phi) * std::sin(sun) + std::cos(phi) * std::cos(sun) * std::sin(sunset));
}

double checked_temperature(double celsius) {
  if (celsius >= -100 && celsius <= 100) return celsius;
  throw Error("got an air temperature outside -100 to 100 degC",
              "check the column's unit, and list any mark for a gap under `missing`");
}

/// Sends equal parts along the links, and returns how much it sent.
double send_evenly(const DirectedLinks<double>& links, double volume) {
  if (links.empty() || volume <= 0) return 0;
  links.send(volume / static_cast<double>(links.size()));
  return volume;
}

/// Divides a volume among the outlets by what the paddies below each lack, and returns how much it sent.
double distribute(const DirectedLinks<double>& outlets, double volume) {
  if (outlets.size() < 2 || volume <= 0) return send_evenly(outlets, volume);
  const std::vector<TreeNode> tree = outlets.paths().tree();
  std::vector<double> lack(tree.size());
  // A breadth-first tree lists children in the order of their parents, so one pass backwards sums them up.
  std::size_t parent = tree.size() - 1;
  for (std::size_t node = tree.size() - 1; node > 0; --node) {
    if (tree[node].component.is<Paddy>()) lack[node] += tree[node].component.state<Paddy>().requested;
    while (tree[parent].component != tree[node].parent) --parent;
    lack[parent] += lack[node];
  }
  if (lack[0] <= 0) return send_evenly(outlets, volume);
  double sent = 0;
  for (std::size_t outlet = 0; outlet < outlets.size(); ++outlet) {
    const double part = volume * lack[outlet + 1] / lack[0];
    if (part > 0) outlets[outlet].send(part);
    sent += part;
  }
  return sent;
}

void spill_excess(const Dam& dam, Dam::State& s, Self<Dam>& self) {
  const double excess = s.storage - dam.capacity;
  if (excess <= 0) return;
  s.storage = dam.capacity;
  s.lost += excess;
  self.out.spilled.send(excess);
}

/// Adds a depth of water, or takes it away: the soil fills before the pond, and empties after it.
void add_depth(const Paddy& paddy, Paddy::State& s, double depth) {
  const double level = s.pond - s.depletion + depth;
  s.pond = std::max(level, 0.0);
  s.depletion = std::max(-level, 0.0);
  s.storage = (paddy.available_water + level) * paddy.area / mm_per_m;
}

}  // namespace

void Atmosphere::validate() const {
  if (!(std::abs(site_latitude) <= 90)) throw ParameterError("site_latitude", "must be between -90 and 90");
}

void Atmosphere::step(State& s) const {
  checked_amount(s.reference_et, "reference_et", "mm/d");
  s.precipitation = 0;
}

void Atmosphere::input(State& s, const In& x, Self<Atmosphere>& self) const {
  s.precipitation += total_amount(x.rain, "rain");
  for (const double celsius : x.temp_max) s.high = checked_temperature(celsius);
  for (const double celsius : x.temp_min) s.low = checked_temperature(celsius);
  if (!s.high || !s.low) return;
  const double warmth = std::max((*s.high + *s.low) / 2 + 17.8, 0.0);
  s.reference_et = 0.0023 * warmth * std::sqrt(std::max(*s.high - *s.low, 0.0)) *
                   radiation(site_latitude, day_of_year(self));
}

void Watershed::validate() const {
  check_positive("area", area);
  check_positive("soil_capacity", soil_capacity);
  check_positive("recession", recession);
}

void Watershed::init(State& s) const { s.storage = (s.soil + s.draining) * area / mm_per_m; }

void Watershed::step(State& s, Self<Watershed>& self) const {
  const Atmosphere::State& air = weather(self.links.air);
  const double m3_per_mm = area / mm_per_m;
  const double evaporated = s.soil * std::min(air.reference_et * step_days(self) / soil_capacity, 1.0);
  s.soil += air.precipitation - evaporated;
  const double excess = std::max(s.soil - soil_capacity, 0.0);
  s.soil -= excess;
  s.draining += excess;
  const double runoff = s.draining * -std::expm1(-step_days(self) / recession);
  s.draining -= runoff;
  const double sent = send_evenly(self.links.runoff, runoff * m3_per_mm);
  s.forwarded += sent;
  s.gained += air.precipitation * m3_per_mm;
  s.lost += (evaporated + runoff) * m3_per_mm - sent;
  init(s);
}

void Dam::validate() const {
  check_not_negative("capacity", capacity);
  check_share("initial_fill", initial_fill);
  check_not_negative("surface", surface);
  check_positive("efficiency", efficiency);
  check_share("efficiency", efficiency);
}

void Dam::receive(State& s, Self<Dam>& self) const {
  const double inflow = total_received(self.links.runoff) + total_received(self.links.water);
  s.storage += inflow;
  const double wanted = total_received(self.links.request) / efficiency;
  const double released = distribute(self.links.water, std::min<double>(wanted, s.storage));
  if (wanted > 0) self.out.released.send(released);
  s.storage = std::max(s.storage - released, 0.0);
  s.forwarded += released - inflow;
  spill_excess(*this, s, self);
}

void Dam::step(State& s, Self<Dam>& self) const {
  if (surface <= 0) return;
  const Atmosphere::State& air = weather(self.links.air);
  const double rain = air.precipitation * surface / mm_per_m;
  const double evaporated =
      std::min(air.reference_et * step_days(self) * surface / mm_per_m, s.storage + rain);
  s.storage = s.storage + rain - evaporated;
  s.gained += rain;
  s.lost += evaporated;
  spill_excess(*this, s, self);
}

void Dam::input(State& s, const In& x, Self<Dam>& self) const {
  const double inflow = total_amount(x.inflow, "inflow");
  s.storage += inflow;
  s.gained += inflow;
  spill_excess(*this, s, self);
}

void Canal::validate() const { check_share("seepage", seepage); }

void Canal::receive(State& s, Self<Canal>& self) const {
  send_evenly(self.links.request, total_received(self.links.request));
  const double inflow = total_received(self.links.water);
  s.lost += self.links.water.empty() ? inflow : inflow * seepage;
  s.forwarded += distribute(self.links.water, inflow * (1 - seepage)) - inflow;
}

void Rice::validate() const {
  for_each_field(*this, [](const std::string& name, double value) { check_not_negative(name, value); });
  check_share("depletion_fraction", depletion_fraction);
  if (planting_day < 1 || planting_day > 366)
    throw ParameterError("planting_day", "must be between 1 and 366");
  if (preparation + initial_stage + development + mid_season + late_season > days_per_year)
    throw ParameterError("mid_season", "makes the stages together longer than a year");
}

Rice::State Rice::on(double day) const {
  double age = within_year(day - planting_day + preparation) - preparation - initial_stage;
  if (age < 0) return {kc_initial, true};
  if (age < development) return {std::lerp(kc_initial, kc_mid, age / development), true};
  age -= development + mid_season;
  if (age < 0) return {kc_mid, true};
  return {age < late_season ? std::lerp(kc_mid, kc_end, age / late_season) : kc_fallow, false};
}

void Rice::init(State& s, Self<Rice>& self) const { s = on(day_of_year(self)); }
void Rice::step(State& s, Self<Rice>& self) const { init(s, self); }

void Paddy::validate() const {
  for_each_field(*this, [](const std::string& name, double value) { check_not_negative(name, value); });
  check_positive("area", area);
  check_positive("available_water", available_water);
  if (target_depth > outlet_height) throw ParameterError("target_depth", "must not be above `outlet_height`");
}

void Paddy::init(State& s) const {
  if (!(s.pond >= 0 && s.depletion >= 0 && s.depletion <= available_water))
    throw Error("`pond` must not be negative, and `depletion` must lie between 0 and `available_water`");
  add_depth(*this, s, 0);
}

void Paddy::receive(State& s, Self<Paddy>& self) const {
  const double inflow = total_received(self.links.water);
  add_depth(*this, s, inflow * mm_per_m / area);
  s.forwarded -= inflow;
}

void Paddy::step(State& s, Self<Paddy>& self) const {
  const Atmosphere::State& air = weather(self.links.air);
  const auto rice = only_neighbour(self.links.crop, "crop");
  const Rice::State& crop = rice.state<Rice>();
  const double days = step_days(self);
  const double m3_per_mm = area / mm_per_m;
  add_depth(*this, s, air.precipitation);

  const double left = std::max(available_water - s.depletion, 0.0);
  const double stress_below = (1 - rice.params<Rice>().depletion_fraction) * available_water;
  const double need = crop.kc * air.reference_et * days;
  const double used = std::min(left < stress_below ? need * left / stress_below : need, s.pond + left);
  add_depth(*this, s, -used);
  const double drained = std::min<double>(s.pond, std::max(percolation * days, s.pond - outlet_height));
  add_depth(*this, s, -drained);

  s.gained += air.precipitation * m3_per_mm;
  s.lost += (used + drained) * m3_per_mm;
  s.used = used * m3_per_mm;
  // On the first day of flooding, nobody has yet been asked for water.
  s.unmet = crop.flooded && s.requested > 0 ? (need - used) * m3_per_mm : 0;
  s.requested =
      crop.flooded ? std::clamp(target_depth - s.pond + s.depletion, 0.0, intake * days) * m3_per_mm : 0;
  send_evenly(self.links.request, s.requested);
}

void add_irrigation(Registry& registry) {
  add_component<Atmosphere>(registry, "water.Atmosphere", "gives the rain and the evaporative demand");
  add_component<Canal>(registry, "water.Canal", "passes requests up, and divides water among its outlets");
  add_component<Dam>(registry, "water.Dam", "a reservoir in a network, which releases water on request");
  add_component<Paddy>(registry, "water.Paddy", "a flooded field, which requests the water that it lacks");
  add_component<Rice>(registry, "water.Rice", "a crop's calendar and water use, for any number of paddies");
  add_component<Watershed>(registry, "water.Watershed", "turns rain into runoff");
}

}  // namespace simweft::water
