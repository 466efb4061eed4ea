#include "simweft/core/convert.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "simweft/core/error.hpp"
#include "simweft/core/json.hpp"
#include "simweft/core/units.hpp"

namespace simweft {
namespace {

bool is_whole(Kind kind) { return kind == Kind::integer || kind == Kind::unsigned_integer; }

std::string_view unit_of(const Type& type) {
  return type.kind == Kind::duration ? std::string_view("s") : std::string_view(type.unit);
}

UnitConversion between(std::string_view from, std::string_view to) {
  return from.empty() || to.empty() || from == to ? UnitConversion{} : unit_conversion(from, to);
}

Value converted(const Conversion& convert, const Value& value) { return convert ? convert(value) : value; }

[[noreturn]] void refuse(const Type& from, const Type& to, std::string hint = {}) {
  throw Error(fmt::format("{} does not fit {}", to_string(from), to_string(to)), std::move(hint));
}

[[noreturn]] void refuse(const Value& value, const Type& type) {
  const std::string json = value.kind() == Kind::real ? fmt::to_string(value.number()) : to_json(value);
  constexpr std::size_t longest = 80;
  throw Error(fmt::format("expected {}, but got {}", to_string(type),
                          json.size() > longest ? in_quotes(json) : json));
}

/// Calls `work`, and adds the member's name to an Error from it.
template <class Work>
auto in_member(const Member& member, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("in `{}`, {}", member.name, error.message()), error.hint());
  }
}

template <class Convert>
Value each_item(const Value& list, const Convert& convert) {
  std::vector<Value> items;
  items.reserve(list.items().size());
  for (const Value& item : list.items()) items.push_back(convert(item));
  return Value::list(std::move(items));
}

Value conform_number(const Value& value, const Type& type) {
  if (!value.is_number() || (value.kind() == Kind::boolean) != (type.kind == Kind::boolean))
    refuse(value, type);
  if (type.kind == Kind::boolean) return value.boolean();
  if (value.kind() == Kind::duration && type.kind == Kind::duration) return value;
  const UnitConversion scale = between(value.kind() == Kind::duration ? "s" : value.unit(), unit_of(type));
  if (is_whole(value.kind()) && scale.is_identity()) {
    if (type.kind == Kind::integer) return value.integer();
    if (type.kind == Kind::unsigned_integer) return value.unsigned_integer();
  }
  const double number = scale.is_identity() ? value.number() : scale(value.number());
  if (type.kind == Kind::real) return number;
  if (type.kind == Kind::duration) return seconds(number);
  if (number != std::trunc(number) || std::abs(number) > 0x1p53) refuse(number, type);
  const Value whole = static_cast<std::int64_t>(number);
  return type.kind == Kind::integer ? whole : Value(whole.unsigned_integer());
}

Value conform_bytes(const Value& value, const Type& type) {
  if (value.kind() == Kind::bytes) return value;
  if (value.kind() != Kind::string || value.text().size() % 2 != 0) refuse(value, type);
  std::string data;
  for (std::string_view hex = value.text(); !hex.empty(); hex.remove_prefix(2)) {
    unsigned char byte = 0;
    if (std::from_chars(hex.begin(), hex.begin() + 2, byte, 16).ptr != hex.begin() + 2) refuse(value, type);
    data += static_cast<char>(byte);
  }
  return Value::bytes(std::move(data));
}

Value conform_record(const Value& value, const Type& type) {
  if (value.kind() != Kind::record) refuse(value, type);
  std::vector<Field> fields;
  fields.reserve(type.members.size());
  for (const Member& member : type.members) {
    const Value* given = member.type.optional ? value.find(member.name) : &value.at(member.name);
    fields.push_back({member.name, given == nullptr ? Value() : in_member(member, [&] {
                        return conform(*given, member.type);
                      })});
  }
  return Value::record(std::move(fields));
}

Value conform_variant(const Value& value, const Type& type) {
  const bool spelt_out = value.kind() == Kind::record && value.fields().size() == 1;
  if (!spelt_out && value.kind() != Kind::variant) refuse(value, type);
  const Field& chosen = spelt_out ? value.fields().front() : value.alternative();
  const Member* member = type.find(chosen.name);
  if (member == nullptr) refuse(value, type);
  return Value::variant(chosen.name, in_member(*member, [&] { return conform(chosen.value, member->type); }));
}

Conversion number_conversion(const Type& from, const Type& to) {
  if ((from.kind == Kind::boolean) != (to.kind == Kind::boolean) ||
      (is_whole(to.kind) && !is_whole(from.kind))) {
    refuse(from, to, "an `expression` on the link, such as \"round(x)\" or \"x > 0\", can bridge them");
  }
  if (to.kind == Kind::duration && unit_of(from).empty()) refuse(from, to, "give the number a unit of time");
  const UnitConversion scale = between(unit_of(from), unit_of(to));
  if (from.kind == to.kind && scale.is_identity()) return {};
  if (to.kind == Kind::real) return [scale](const Value& value) { return Value(scale(value.number())); };
  return [scale, type = Type{to.kind}](const Value& value) {
    return conform(scale.is_identity() ? value : Value(scale(value.number())), type);
  };
}

/// `to` is a record, or `any`, which takes every field.
Conversion record_conversion(const Type& from, const Type& to) {
  struct Source {
    /// Past the sender's fields for an optional one that it lacks.
    std::size_t position;
    Conversion convert;
  };
  std::vector<Source> sources;
  bool same = to.is_any() || from.members.size() == to.members.size();
  for (const Member& member : to.is_any() ? from.members : to.members) {
    const Member* given = from.find(member.name);
    if (given == nullptr && !member.type.optional) {
      throw Error(fmt::format("the field `{}` is not sent", member.name),
                  suggest(member.name, from.member_names(), "fields that are sent"));
    }
    Source source{from.members.size(), {}};
    if (given != nullptr) {
      source.position = static_cast<std::size_t>(given - from.members.data());
      source.convert =
          in_member(member, [&] { return conversion(given->type, to.is_any() ? to : member.type); });
    }
    same = same && given != nullptr && !source.convert && source.position == sources.size();
    sources.push_back(std::move(source));
  }
  if (same) return {};
  return [sources = std::move(sources),
          shape = RecordShape((to.is_any() ? from : to).member_names())](const Value& value) {
    const std::span<const Field> given = value.fields();
    RecordBuilder record(shape);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const auto& [position, convert] = sources[i];
      if (position < given.size()) record[i] = converted(convert, given[position].value);
    }
    return std::move(record).finish();
  };
}

Conversion variant_conversion(const Type& from, const Type& to) {
  std::vector<Conversion> conversions;
  for (const Member& member : from.members) {
    const Member* taken = to.find(member.name);
    if (taken == nullptr && !to.is_any()) refuse(from, to);
    conversions.push_back(
        in_member(member, [&] { return conversion(member.type, to.is_any() ? to : taken->type); }));
  }
  return [from, conversions = std::move(conversions)](const Value& value) {
    const auto& [name, held] = value.alternative();
    return Value::variant(name, converted(conversions.at(from.find(name) - from.members.data()), held));
  };
}

/// Leaves absent values aside.
Conversion present_conversion(const Type& from, const Type& to) {
  if (from.is_number() && to.is_number()) return number_conversion(from, to);
  if (from.kind == Kind::enumeration && (to.kind == Kind::enumeration || to.kind == Kind::string)) {
    for (const Member& name : from.members) {
      if (to.kind == Kind::enumeration && to.find(name.name) == nullptr) refuse(from, to);
    }
    return [to](const Value& value) { return conform(value, to); };
  }
  if (from.kind == Kind::string && to.kind == Kind::enumeration) {
    return [to](const Value& value) { return conform(value, to); };
  }
  if (from.kind != to.kind && !to.is_any()) refuse(from, to);
  if (from.kind == Kind::record) return record_conversion(from, to);
  if (from.kind == Kind::variant) return variant_conversion(from, to);
  if (from.kind == Kind::list) {
    Conversion convert = conversion(from.members.front().type, to.is_any() ? to : to.members.front().type);
    if (!convert) return {};
    return [convert = std::move(convert)](const Value& value) { return each_item(value, convert); };
  }
  if (from.unit.empty()) return {};
  return [unit = Value(from.unit)](const Value& value) { return value.with_unit(unit); };
}

}  // namespace

Conversion conversion(const Type& from, const Type& to) {
  if (from == to) return {};
  if (from.is_any()) return [to](const Value& value) { return conform(value, to); };
  if (from.optional && !to.optional && !to.is_any()) refuse(from, to);
  Conversion convert = present_conversion(from, to);
  if (!convert || !from.optional) return convert;
  return
      [convert = std::move(convert)](const Value& value) { return value.is_none() ? value : convert(value); };
}

Value conform(const Value& value, const Type& type) {
  if (type.is_any() || (type.optional && value.is_none())) return value;
  const bool is_name = value.kind() == Kind::string || value.kind() == Kind::enumeration;
  switch (type.kind) {
    case Kind::string:
      if (!is_name) refuse(value, type);
      return value.kind() == Kind::string ? value : Value(value.text());
    case Kind::enumeration: {
      const Member* member = is_name ? type.find(value.text()) : nullptr;
      if (member == nullptr) refuse(value, type);
      return Value::enumeration(member->name, member - type.members.data());
    }
    case Kind::bytes:
      return conform_bytes(value, type);
    case Kind::list:
      if (value.kind() != Kind::list) refuse(value, type);
      return each_item(value, [&](const Value& item) { return conform(item, type.members.front().type); });
    case Kind::record:
      return conform_record(value, type);
    case Kind::variant:
      return conform_variant(value, type);
    default:
      return conform_number(value, type);
  }
}

}  // namespace simweft
