#include "simweft/core/text.hpp"

#include <array>
#include <climits>
#include <clocale>
#include <cwchar>
#include <cwctype>

namespace simweft {
namespace {

constexpr std::string_view no_break_space = "\u00a0";

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

std::string lower_case(std::string_view text) {
  // The host program's locale is not ours to depend on.
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = ::uselocale(utf8);
  std::string lower;
  while (!text.empty()) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    std::size_t size = std::mbrtowc(&letter, text.data(), text.size(), &state);
    if (size == 0 || size > text.size()) {
      size = 1;
      lower += text.front();
    } else {
      std::array<char, MB_LEN_MAX> bytes{};
      lower.append(bytes.data(),
                   std::wcrtomb(bytes.data(), static_cast<wchar_t>(std::towlower(letter)), &state));
    }
    text.remove_prefix(size);
  }
  ::uselocale(before);
  return lower;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string plain_name(std::string_view name) {
  std::string joined;
  for (name = trimmed(name); !name.empty();) {
    const std::string_view rest = trimmed(name);
    joined += rest.size() < name.size() ? '_' : name.front();
    name = rest.size() < name.size() ? rest : name.substr(1);
  }
  return lower_case(joined);
}

}  // namespace simweft
