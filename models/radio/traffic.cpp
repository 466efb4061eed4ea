#include "simweft/models/radio/traffic.hpp"

#include <cmath>
#include <numbers>

namespace simweft::radio {

void Traffic::validate() const {
  if (stations < 1 || stations > 1'000'000) throw ParameterError("stations", "must be from 1 to 1,000,000");
  if (!(radius >= 0)) throw ParameterError("radius", "must not be negative");
  if (!(power >= 0)) throw ParameterError("power", "must not be negative");
  if (interval <= 0s) throw ParameterError("interval", "must be above zero");
  if (bits < 1) throw ParameterError("bits", "must be above zero");
}

void Traffic::output(const State& s, Out& y) const {
  if (s.id > 0) return y.data.send({s.id, std::to_string(s.sender), "base", "net", bits});
  y.stations.send({"base", 0, 0, power});
  for (int number = 1; number <= stations; ++number) {
    const double angle = 2 * std::numbers::pi * number / stations;
    y.stations.send({std::to_string(number), radius * std::cos(angle), radius * std::sin(angle), power});
  }
}

void Traffic::internal(State& s, Context& context) const {
  ++s.id;
  s.sender = 1 + context.random().below(stations);
  s.wait = context.random().exponential(interval);
}

}  // namespace simweft::radio
