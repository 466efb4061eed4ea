#pragma once

#include <string>

#include "simweft/core/json.hpp"
#include "simweft/core/setting_of.hpp"

namespace simweft::test {

/// Settings written as JSON, for the parts that sit below the scenario reader.
inline Setting settings(const std::string& json, const std::string& file = "scenario.toml") {
  return setting_of(parse_json(json), {file, 1, 1});
}

}  // namespace simweft::test
