#pragma once

#include <string>

#include "simweft/core/settings.hpp"
#include "simweft/core/units.hpp"

namespace simweft::study {

/// Throws an Error unless the scenario has the measure that `name` is, or is a group of.
void check_measure_name(const std::string& name, const Setting& scenario);

/// A number, or text with a unit. Throws an Error for anything else.
Amount amount_of(const Setting& setting);
/// A bare number is in that unit already. Throws an Error if the amount cannot be converted.
double in_unit(const Amount& amount, const std::string& unit);

}  // namespace simweft::study
