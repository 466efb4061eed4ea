#pragma once

#include <string>

namespace simweft::fom {

/// UTF-8 as big-endian UTF-16. A byte that is not UTF-8 becomes a lone surrogate.
std::string to_utf16(std::string_view text);

/// The other way. A lone surrogate becomes U+FFFD, or if `exact`, the byte that it stood for.
std::string from_utf16(std::string_view bytes, bool exact);

/// Federates put more than ASCII in their ASCII strings: UTF-8 stays, and other bytes are taken for Latin-1.
std::string from_octets(std::string_view bytes);

}  // namespace simweft::fom
