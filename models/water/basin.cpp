#include "simweft/models/water/basin.hpp"

#include <algorithm>

#include "components.hpp"

namespace simweft::water {

template <Cover Kind>
void Basin<Kind>::validate() const {
  for_each_field(*this, [](const std::string& name, double value) {
    if (!(value >= 0)) throw ParameterError(name, "must not be negative");
  });
  if (initial_fill > 1) throw ParameterError("initial_fill", "is a share, from 0 to 1");
  if (runoff > 1) throw ParameterError("runoff", "is a share, from 0 to 1");
}

template <Cover Kind>
void Basin<Kind>::output(const State& s, Out& y) const {
  if (s.evaporated > 0) y.evaporated.send(s.evaporated);
  if (s.collected > 0) y.collected.send(s.collected);
  if (s.asked) y.supply.send(s.supply);
  if (s.spill > 0) y.spill.send(s.spill);
  y.storage.send(s.storage);
}

template <Cover Kind>
void Basin<Kind>::external(State& s, Duration elapsed, const In& x) const {
  const auto draw = [&s](double wanted) {
    const double taken = std::min(wanted, s.storage);
    s.storage -= taken;
    return taken;
  };
  s.evaporated = draw(surface * evaporation / mm_per_m * elapsed.seconds() / seconds_per_day);
  s.collected = (catchment * runoff + surface) * total_amount(x.rain, "rain") / mm_per_m +
                total_amount(x.inflow, "inflow");
  s.storage += s.collected;
  s.asked = !x.demand.empty();
  s.supply = draw(total_amount(x.demand, "demand"));
  s.spill = std::max(s.storage - capacity, 0.0);
  s.storage = std::min<double>(s.storage, capacity);
  s.reporting = true;
}

template struct Basin<Cover::covered>;
template struct Basin<Cover::open>;

}  // namespace simweft::water
