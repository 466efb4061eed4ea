#pragma once

#include "simweft/core/settings.hpp"

namespace simweft {

/// `value` as if it stood on the first line of `file`: records become tables.
Setting setting_of(const Value& value, const std::string& file, const std::string& key = {});

}  // namespace simweft
