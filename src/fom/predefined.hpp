#pragma once

#include "simweft/fom/model.hpp"

namespace simweft::fom {

/// The data types that every FOM may use without declaring them.
const std::vector<DataType>& predefined_types();
bool is_predefined(std::string_view data_type);

}  // namespace simweft::fom
