#include "characters.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

namespace simweft::fom {
namespace {

namespace utf = boost::locale::utf;

constexpr utf::code_point stray_byte = 0xdc00;

/// Calls `valid` for each character, and `stray` for each code unit that is part of none.
template <class Unit, class Valid, class Stray>
void each_character(std::basic_string_view<Unit> text, Valid valid, Stray stray) {
  for (const Unit* at = text.begin(); at != text.end();) {
    const Unit* next = at;
    const utf::code_point point = utf::utf_traits<Unit>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete) {
      stray(static_cast<std::make_unsigned_t<Unit>>(*at++));
    } else {
      valid(point);
      at = next;
    }
  }
}

auto appender(std::string& text) {
  return [&text](utf::code_point point) { utf::utf_traits<char>::encode(point, std::back_inserter(text)); };
}

}  // namespace

std::string to_utf16(std::string_view text) {
  std::u16string units;
  each_character(
      text,
      [&](utf::code_point point) { utf::utf_traits<char16_t>::encode(point, std::back_inserter(units)); },
      [&](unsigned char byte) { units += static_cast<char16_t>(stray_byte + byte); });
  std::string bytes;
  bytes.reserve(2 * units.size());
  for (const char16_t unit : units) bytes += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  return bytes;
}

std::string from_utf16(std::string_view bytes, bool exact) {
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(static_cast<unsigned char>(bytes[2 * i]) << 8 |
                                     static_cast<unsigned char>(bytes[2 * i + 1]));
  }
  std::string text;
  each_character(std::u16string_view(units), appender(text), [&](unsigned unit) {
    if (exact && unit >> 8 == stray_byte >> 8) {
      text += static_cast<char>(unit);
    } else {
      appender(text)(0xfffd);
    }
  });
  return text;
}

std::string from_octets(std::string_view bytes) {
  std::string text;
  each_character(bytes, appender(text), appender(text));
  return text;
}

}  // namespace simweft::fom
