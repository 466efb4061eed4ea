#include "simweft/core/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "appender.hpp"
#include "simweft/core/error.hpp"

namespace simweft {
namespace {

using detail::Appender;

char* append_word(Appender& out, char* at, std::string_view word) {
  return std::ranges::copy(word, out.room(at)).out;
}

template <class Number>
char* append_number(Appender& out, char* at, Number number) {
  at = out.room(at);
  return std::to_chars(at, at + Appender::most, number).ptr;
}

char* append_real(Appender& out, char* at, double number) {
  if (!std::isfinite(number)) return append_word(out, at, "null");
  at = out.room(at);
  char* const end = append_number(out, at, number);
  const bool looks_whole = std::none_of(at, end, [](char c) { return c == '.' || c == 'e'; });
  return looks_whole ? append_word(out, end, ".0") : end;
}

char* append_string(Appender& out, char* at, const std::string& text) {
  at = out.put(at, '"');
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') {
      at = out.put(out.put(at, '\\'), c == '\n' ? 'n' : c);
    } else if (static_cast<unsigned char>(c) < 0x20) {
      at = fmt::format_to(out.room(at), "\\u{:04x}", static_cast<int>(c));
    } else {
      at = out.put(at, c);
    }
  }
  return out.put(at, '"');
}

char* append_value(Appender& out, char* at, const Value& value);

char* append_object(Appender& out, char* at, std::span<const Field> fields) {
  at = out.put(at, '{');
  for (const Field& field : fields) {
    if (&field != fields.data()) at = out.put(at, ',');
    at = out.put(append_string(out, at, field.name), ':');
    at = append_value(out, at, field.value);
  }
  return out.put(at, '}');
}

char* append_value(Appender& out, char* at, const Value& value) {
  switch (value.kind()) {
    case Kind::none:
      break;
    case Kind::boolean:
      return append_word(out, at, value.boolean() ? "true" : "false");
    case Kind::integer:
      return append_number(out, at, value.integer());
    case Kind::unsigned_integer:
      return append_number(out, at, value.unsigned_integer());
    case Kind::real:
    case Kind::duration:
      return append_real(out, at, value.number());
    case Kind::string:
    case Kind::enumeration:
      return append_string(out, at, value.text());
    case Kind::bytes:
      at = out.put(at, '"');
      for (const unsigned char byte : value.text()) at = fmt::format_to(out.room(at), "{:02x}", byte);
      return out.put(at, '"');
    case Kind::list:
      at = out.put(at, '[');
      for (const Value& item : value.items()) {
        if (&item != value.items().data()) at = out.put(at, ',');
        at = append_value(out, at, item);
      }
      return out.put(at, ']');
    case Kind::record:
      return append_object(out, at, value.fields());
    case Kind::variant:
      return append_object(out, at, {&value.alternative(), 1});
  }
  return append_word(out, at, "null");
}

Value from_element(simdjson::dom::element element, int depth) {
  using simdjson::dom::element_type;
  if (depth > max_value_depth)
    throw Error(fmt::format("the JSON is nested more than {} deep", max_value_depth));
  switch (element.type()) {
    case element_type::ARRAY: {
      const simdjson::dom::array array = element.get_array().value_unsafe();
      std::vector<Value> items;
      items.reserve(array.size());
      for (const simdjson::dom::element item : array) items.push_back(from_element(item, depth + 1));
      return Value::list(std::move(items));
    }
    case element_type::OBJECT: {
      const simdjson::dom::object object = element.get_object().value_unsafe();
      std::vector<Field> fields;
      fields.reserve(object.size());
      for (const auto [key, item] : object)
        fields.push_back({std::string(key), from_element(item, depth + 1)});
      return Value::record(std::move(fields));
    }
    case element_type::INT64:
      return element.get_int64().value_unsafe();
    case element_type::UINT64:
      return element.get_uint64().value_unsafe();
    case element_type::DOUBLE:
      return element.get_double().value_unsafe();
    case element_type::STRING:
      return Value::string(element.get_string().value_unsafe());
    case element_type::BOOL:
      return element.get_bool().value_unsafe();
    default:
      return {};
  }
}

/// JavaScript and Go write floats up to 1e21 as plain digits, which simdjson refuses past 64 bits. This gives
/// such numbers a fraction.
std::string with_wide_numbers_as_floats(std::string_view text) {
  std::string out;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t digits =
        quoted ? i : std::min(text.find_first_not_of("0123456789+-.eE", i), text.size());
    const std::string_view piece = text.substr(i, text[i] == '\\' ? 2 : std::max<std::size_t>(digits - i, 1));
    quoted = quoted != (piece == "\"");
    out += piece;
    i += piece.size();
    const auto too_wide = [&](auto whole) {
      const auto [end, error] = std::from_chars(piece.begin(), piece.end(), whole);
      return error == std::errc::result_out_of_range && end == piece.end();
    };
    if (piece.front() == '-' ? too_wide(std::int64_t{}) : too_wide(std::uint64_t{})) out += ".0";
  }
  return out;
}

}  // namespace

void append_json(std::string& out, const Value& value) {
  Appender appender(out);
  appender.flush(append_value(appender, appender.start(), value));
}

std::string to_json(const Value& value) {
  std::string text;
  append_json(text, value);
  return text;
}

std::string abridged_json(const Value& value, std::size_t longest) {
  std::string text = to_json(value);
  if (text.size() <= longest) return text;
  // Cut between characters, not within one.
  while (longest > 0 && (static_cast<unsigned char>(text[longest]) & 0xc0) == 0x80) --longest;
  return text.substr(0, longest) + "...";
}

Value parse_json(std::string_view text) {
  thread_local simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto error = parser.parse(text.empty() ? "" : text.data(), text.size()).get(root)) {
    if (const std::string widened = with_wide_numbers_as_floats(text); widened.size() != text.size())
      return parse_json(widened);
    throw Error("not valid JSON", simdjson::error_message(error));
  }
  return from_element(root, 0);
}

}  // namespace simweft
