#pragma once

#include <string>
#include <string_view>

#include "simweft/core/settings.hpp"

namespace simweft {

/// A TOML document as a table whose places name `file`. Throws an InputError for bad syntax.
Setting parse_toml(std::string_view text, const std::string& file);

/// One TOML value, or else the text itself as a string. Every part of it has the place `at`.
Setting parse_toml_value(std::string_view text, const Location& at);

/// A TOML date, with or without a time of day; UTC unless it has an offset. Throws an Error for other text.
Date parse_toml_date(std::string_view text);

}  // namespace simweft
