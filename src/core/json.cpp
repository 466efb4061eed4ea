#include "simweft/core/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "simweft/core/error.hpp"

namespace simweft {
namespace {

template <class Number>
std::string_view append_number(std::string& out, Number number) {
  std::array<char, 32> text{};
  const std::size_t start = out.size();
  const char* end = std::to_chars(text.begin(), text.end(), number).ptr;
  out.append(text.data(), static_cast<std::size_t>(end - text.data()));
  return std::string_view(out).substr(start);
}

void append_real(std::string& out, double number) {
  if (!std::isfinite(number)) {
    out += "null";
  } else if (std::ranges::none_of(append_number(out, number), [](char c) { return c == '.' || c == 'e'; })) {
    out += ".0";
  }
}

void append_string(std::string& out, std::string_view text) {
  out += '"';
  const auto is_plain = [](unsigned char c) { return c >= 0x20 && c != '"' && c != '\\'; };
  const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
  out.append(text.substr(0, plain));
  for (const char c : text.substr(plain)) {
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (c == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(c) < 0x20) {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  out += '"';
}

void append_object(std::string& out, std::span<const Field> fields) {
  out += '{';
  for (const Field& field : fields) {
    if (&field != fields.data()) out += ',';
    append_string(out, field.name);
    out += ':';
    append_json(out, field.value);
  }
  out += '}';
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
      return std::string(element.get_string().value_unsafe());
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
  switch (value.kind()) {
    case Kind::none:
      out += "null";
      break;
    case Kind::boolean:
      out += value.boolean() ? "true" : "false";
      break;
    case Kind::integer:
      append_number(out, value.integer());
      break;
    case Kind::unsigned_integer:
      append_number(out, value.unsigned_integer());
      break;
    case Kind::real:
    case Kind::duration:
      append_real(out, value.number());
      break;
    case Kind::string:
    case Kind::enumeration:
      append_string(out, value.text());
      break;
    case Kind::bytes:
      out += '"';
      for (const unsigned char byte : value.text()) fmt::format_to(std::back_inserter(out), "{:02x}", byte);
      out += '"';
      break;
    case Kind::list:
      out += '[';
      for (const Value& item : value.items()) {
        if (&item != value.items().data()) out += ',';
        append_json(out, item);
      }
      out += ']';
      break;
    case Kind::record:
      append_object(out, value.fields());
      break;
    case Kind::variant:
      append_object(out, {&value.alternative(), 1});
      break;
  }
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
