#pragma once

#include "simweft/core/settings.hpp"

namespace simweft {

/// `value` as if all of it were written at `at`: records become tables.
Setting setting_of(const Value& value, const Location& at, const std::string& key = {});

}  // namespace simweft
