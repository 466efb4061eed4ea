#include "toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace simweft {
namespace {

Value single_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  std::ostringstream text;
  if (const auto* date = node.as_date()) text << date->get();
  if (const auto* time = node.as_time()) text << time->get();
  if (const auto* both = node.as_date_time()) text << both->get();
  return text.str();
}

/// `place` turns a position in the text into a Location.
template <class Place>
Setting setting_of(const toml::node& node, const Place& place, int depth = 0) {
  Setting setting{.at = place(node.source().begin)};
  setting.key_at = setting.at;
  if (depth > max_value_depth) {
    throw InputError({setting.at, fmt::format("tables and lists nest more than {} deep", max_value_depth)});
  }
  if (const auto* table = node.as_table()) {
    setting.form = Setting::Form::table;
    setting.children.reserve(table->size());
    for (const auto& [key, value] : *table) {
      Setting& entry = setting.children.emplace_back(setting_of(value, place, depth + 1));
      entry.key = key.str();
      entry.key_at = place(key.source().begin);
    }
  } else if (const auto* list = node.as_array()) {
    setting.form = Setting::Form::list;
    setting.children.reserve(list->size());
    for (const toml::node& item : *list) setting.children.push_back(setting_of(item, place, depth + 1));
  } else {
    setting.single = single_of(node);
  }
  return setting;
}

std::string syntax_hint(std::string_view description) {
  const auto says = [&](std::string_view words) { return description.find(words) != std::string_view::npos; };
  if (says("utf-8")) return "save the file as UTF-8";
  if (says("expected '\\n' after '\\r'")) return "save the file with LF or CRLF line ends";
  if (says("\\u00A0")) return "that is a no-break space: type a plain one in its place";
  if (says("saw '`'")) return "remove the ``` lines around the text";
  if (says("escape sequence")) return "write a path with / or put it in 'single quotes'";
  if (says("expected a comment or whitespace") || says("while parsing value") ||
      says("while parsing boolean") || says("while parsing floating-point") ||
      says("while parsing decimal")) {
    return "text, and a number with a unit, go in straight quotes: until = \"5 min\"";
  }
  return {};
}

/// The position just past the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string closing(text.substr(start, 3) == std::string(3, quote) ? 3 : 1, quote);
  std::size_t at = start + closing.size();
  while (at < text.size() && !text.substr(at).starts_with(closing))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  return std::min(text.find_first_not_of(quote, at), text.size());
}

/// toml++ limits nested values but not dotted keys, and a long one overflows its stack.
void check_dotted_keys(std::string_view text, const std::string& file) {
  int dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    if (c == '.' && ++dots > max_value_depth) {
      const auto line = static_cast<std::uint32_t>(std::ranges::count(text.substr(0, at), '\n') + 1);
      throw InputError(
          {{file, line}, fmt::format("tables and lists nest more than {} deep", max_value_depth)});
    }
    at = c == '#' ? text.find('\n', at) : c == '"' || c == '\'' ? end_of_string(text, at) : at + 1;
  }
}

/// A table whose one key is `value`, or nothing if the text is not exactly one value.
std::optional<toml::table> parse_alone(std::string_view text) {
  try {
    toml::table document = toml::parse(fmt::format("value = {}", text));
    return document.size() == 1 ? std::optional(std::move(document)) : std::nullopt;
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

}  // namespace

Setting parse_toml(std::string_view text, const std::string& file) {
  const FileName name = file;
  const auto place = [&](toml::source_position at) { return Location{name, at.line, at.column}; };
  check_dotted_keys(text, file);
  try {
    return setting_of(toml::parse(text), place);
  } catch (const toml::parse_error& error) {
    throw InputError({place(error.source().begin), fmt::format("not valid TOML: {}", error.description()),
                      syntax_hint(error.description())});
  }
}

Setting parse_toml_value(std::string_view text, const Location& at) {
  const auto document = parse_alone(text);
  if (!document) return {.single = std::string(text), .at = at, .key_at = at};
  return setting_of(*document->get("value"), [&](toml::source_position) { return at; });
}

Date parse_toml_date(std::string_view text) {
  using namespace std::chrono;
  const toml::table document = parse_alone(text).value_or(toml::table());
  auto given = document["value"].value<toml::date_time>();
  if (const auto date = document["value"].value<toml::date>()) given = toml::date_time(*date);
  if (!given || given->date.year < 1678 || given->date.year > 2261) {
    throw Error(in_quotes(text) + " is not a date between the years 1678 and 2261",
                "write it like 2012-01-31 or 2012-01-31T06:30:00");
  }
  const auto& [date, time, offset] = *given;
  return sys_days(year(date.year) / date.month / date.day) + hours(time.hour) +
         minutes(time.minute - (offset ? offset->minutes : 0)) + std::chrono::seconds(time.second) +
         nanoseconds(time.nanosecond);
}

}  // namespace simweft
