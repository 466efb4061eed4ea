#include "simweft/core/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace simweft {
namespace {

constexpr std::string_view no_break_space = "\u00a0";

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

/// `text` in the composed form, with `change` made to each character first.
std::string recomposed(std::string text, utf8proc_custom_func change) {
  // Ordering a run of marks takes quadratic time, and no name is as long as this.
  constexpr std::size_t longest = 1000;
  if (text.size() > longest || is_ascii(text)) return text;
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size = utf8proc_map_custom(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &result,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE), change, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(result, std::free);
  if (size >= 0) text.assign(reinterpret_cast<const char*>(result), static_cast<std::size_t>(size));
  return text;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return recomposed(composed(std::move(text)),
                    [](utf8proc_int32_t letter, void*) { return utf8proc_tolower(letter); });
}

}  // namespace

std::string composed(std::string text) { return recomposed(std::move(text), nullptr); }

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
  return lower_case(std::move(joined));
}

}  // namespace simweft
