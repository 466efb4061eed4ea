#pragma once

#include <string>
#include <string_view>

namespace simweft {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Without the spaces, tabs, line ends and no-break spaces around it.
std::string_view trimmed(std::string_view text);

/// In Unicode's composed form (NFC), in which an accented letter or a Korean syllable has one spelling. Text
/// that is not UTF-8, or has over 1,000 bytes, stays as it is.
std::string composed(std::string text);

/// A name as it is compared where people spell it freely: trimmed, composed, in lower case in any script, and
/// with one underscore for each run of spaces. " Max  Temp" is "max_temp".
std::string plain_name(std::string_view name);

}  // namespace simweft
