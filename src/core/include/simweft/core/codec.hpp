#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <utility>
#include <variant>

#include "simweft/core/error.hpp"
#include "simweft/core/fields.hpp"
#include "simweft/core/type.hpp"

namespace simweft {

/// How a C++ type becomes a Value and comes back. It exists for numbers, Duration, Quantity, std::string,
/// Value, SIMWEFT_ENUM, structs with SIMWEFT_FIELDS, and for containers, pairs, optionals and variants of
/// these. Specialise it for a type of your own with the same three functions.
template <class T>
struct Codec;

template <class T>
concept Encodable = requires { Codec<T>::type(); };

template <Encodable T>
Type type_of() {
  return Codec<T>::type();
}

template <Encodable T>
Value to_value(const T& object) {
  return Codec<T>::write(object);
}

/// Sets `object` from a value of its type. Fields that a record lacks keep what they hold.
template <Encodable T>
void assign(T& object, const Value& value) {
  Codec<T>::read(object, value);
}

template <Encodable T>
T from_value(const Value& value) {
  T object{};
  assign(object, value);
  return object;
}

namespace detail {

[[noreturn]] void out_of_range(const Value& value, const std::string& range);

template <class Tuple>
inline constexpr bool all_encodable = false;
template <class... Ts>
inline constexpr bool all_encodable<std::tuple<Ts...>> = (Encodable<std::remove_cvref_t<Ts>> && ...);

template <class T>
concept Record = (HasFields<T> && all_encodable<decltype(std::declval<T&>().simweft_fields())>) ||
                 (std::is_empty_v<T> && std::is_aggregate_v<T>);

/// A map's elements are read as pairs whose key can be set.
template <class T>
struct Settable {
  using type = T;
};
template <class Key, class Mapped>
struct Settable<std::pair<const Key, Mapped>> {
  using type = std::pair<Key, Mapped>;
};

template <class T>
concept Container = !std::same_as<T, std::string> && !HasFields<T> && requires(const T& items) {
  items.begin();
  items.size();
} && Encodable<typename Settable<typename T::value_type>::type>;

}  // namespace detail

template <>
struct Codec<Value> {
  static Type type() { return {}; }
  static Value write(const Value& value) { return value; }
  static void read(Value& object, const Value& value) { object = value; }
};

template <>
struct Codec<bool> {
  static Type type() { return {Kind::boolean}; }
  static Value write(bool flag) { return flag; }
  static void read(bool& flag, const Value& value) { flag = value.boolean(); }
};

template <std::integral T>
struct Codec<T> {
  static Type type() { return {Value(T{}).kind()}; }
  static Value write(T number) { return number; }
  static void read(T& number, const Value& value) {
    using Limits = std::numeric_limits<T>;
    const bool overflows = value.kind() == Kind::unsigned_integer
                               ? __builtin_add_overflow(value.unsigned_integer(), 0, &number)
                               : __builtin_add_overflow(value.integer(), 0, &number);
    if (overflows) {
      detail::out_of_range(value, std::to_string(Limits::min()) + " to " + std::to_string(Limits::max()));
    }
  }
};

template <std::floating_point T>
struct Codec<T> {
  static Type type() { return {Kind::real}; }
  static Value write(T number) { return static_cast<double>(number); }
  static void read(T& number, const Value& value) { number = static_cast<T>(value.number()); }
};

template <Literal Unit>
struct Codec<Quantity<Unit>> {
  static Type type() { return {Kind::real, std::string(Unit.view())}; }
  static Value write(Quantity<Unit> quantity) { return quantity.value; }
  static void read(Quantity<Unit>& quantity, const Value& value) { quantity.value = value.number(); }
};

template <>
struct Codec<Duration> {
  static Type type() { return {Kind::duration}; }
  static Value write(Duration span) { return span; }
  static void read(Duration& span, const Value& value) { span = value.duration(); }
};

template <>
struct Codec<Tag> {
  static Type type() {
    return {Kind::record, {}, {{"time", {Kind::duration}}, {"microstep", {Kind::unsigned_integer}}}};
  }
  static Value write(Tag tag) { return Value::record({{"time", tag.time}, {"microstep", tag.microstep}}); }
  static void read(Tag& tag, const Value& value) {
    tag = {value.at("time").duration(), value.at("microstep").unsigned_integer()};
  }
};

template <>
struct Codec<std::string> {
  static Type type() { return {Kind::string}; }
  static Value write(const std::string& text) { return Value::string(text); }
  static void read(std::string& text, const Value& value) { text = value.text(); }
};

template <NamedEnum T>
struct Codec<T> {
  static Type type() {
    Type type{Kind::enumeration};
    for (const std::string& name : names_of<T>()) type.members.push_back({name, {}});
    return type;
  }
  static Value write(T choice) {
    return Value::enumeration(names_of<T>().at(static_cast<std::size_t>(choice)),
                              static_cast<std::int64_t>(choice));
  }
  static void read(T& choice, const Value& value) { choice = static_cast<T>(value.integer()); }
};

template <detail::Record T>
struct Codec<T> {
  static Type type() {
    Type type{Kind::record};
    const T sample{};
    for_each_field(sample, [&]<class F>(const std::string& name, const F&) {
      type.members.push_back({name, type_of<F>()});
    });
    return type;
  }
  static Value write(const T& object) {
    static const RecordShape shape(names_of<T>());
    RecordBuilder record(shape);
    std::size_t position = 0;
    for_each_field(object,
                   [&](const std::string&, const auto& field) { record[position++] = to_value(field); });
    return std::move(record).finish();
  }
  static void read(T& object, const Value& value) {
    for_each_field(object, [&](const std::string& name, auto& field) {
      if (const Value* given = value.find(name)) assign(field, *given);
    });
  }
};

template <Encodable First, Encodable Second>
struct Codec<std::pair<First, Second>> {
  static Type type() { return {Kind::record, {}, {{"key", type_of<First>()}, {"value", type_of<Second>()}}}; }
  static Value write(const std::pair<First, Second>& pair) {
    return Value::record({{"key", to_value(pair.first)}, {"value", to_value(pair.second)}});
  }
  static void read(std::pair<First, Second>& pair, const Value& value) {
    assign(pair.first, value.at("key"));
    assign(pair.second, value.at("value"));
  }
};

template <detail::Container T>
struct Codec<T> {
  using Item = typename detail::Settable<typename T::value_type>::type;

  static Type type() { return Type::list(type_of<Item>()); }
  static Value write(const T& items) {
    std::vector<Value> values;
    values.reserve(items.size());
    for (const auto& item : items) values.push_back(to_value<Item>(item));
    return Value::list(std::move(values));
  }
  static void read(T& items, const Value& value) {
    const std::span<const Value> values = value.items();
    if constexpr (requires { items.clear(); }) {
      items.clear();
      for (const Value& item : values) {
        if constexpr (requires { items.push(Item{}); }) {
          items.push(from_value<Item>(item));
        } else {
          items.insert(items.end(), from_value<Item>(item));
        }
      }
    } else {
      if (values.size() != items.size()) detail::out_of_range(value, std::to_string(items.size()) + " items");
      for (std::size_t i = 0; i < values.size(); ++i) assign(items[i], values[i]);
    }
  }
};

template <Encodable T>
struct Codec<std::optional<T>> {
  static Type type() {
    Type type = type_of<T>();
    type.optional = true;
    return type;
  }
  static Value write(const std::optional<T>& object) { return object ? to_value(*object) : Value(); }
  static void read(std::optional<T>& object, const Value& value) {
    object = value.is_none() ? std::nullopt : std::optional<T>(from_value<T>(value));
  }
};

/// The alternatives are named by their positions: "0", "1" and so on.
template <Encodable... Ts>
struct Codec<std::variant<Ts...>> {
  static Type type() {
    Type type{Kind::variant};
    (type.members.push_back({std::to_string(type.members.size()), type_of<Ts>()}), ...);
    return type;
  }
  static Value write(const std::variant<Ts...>& object) {
    return Value::variant(std::to_string(object.index()),
                          std::visit([](const auto& held) { return to_value(held); }, object));
  }
  static void read(std::variant<Ts...>& object, const Value& value) {
    const Field& chosen = value.alternative();
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      ((chosen.name == std::to_string(I) ? assign(object.template emplace<I>(), chosen.value) : void()), ...);
    }(std::index_sequence_for<Ts...>{});
  }
};

}  // namespace simweft
