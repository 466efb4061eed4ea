#pragma once

#include <string_view>

namespace simweft {
class Registry;
}

namespace simweft::water {

inline constexpr double mm_per_m = 1000;
inline constexpr double seconds_per_day = 86400;

/// Gives the amount back, or throws an Error if it is negative.
double checked_amount(double amount, std::string_view port, std::string_view unit);

template <class Port>
double total_amount(const Port& port, std::string_view name) {
  double total = 0;
  for (const double amount : port) total += checked_amount(amount, name, Port::unit);
  return total;
}

void add_hydraulics(Registry& registry);
void add_irrigation(Registry& registry);

}  // namespace simweft::water
