#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/time.hpp"

namespace simweft {

/// What a Value holds. The numbers are part of the binary encoding, so they never change.
enum class Kind : std::uint8_t {
  none = 0,
  boolean = 1,
  integer = 2,
  unsigned_integer = 3,
  real = 4,
  duration = 5,
  string = 6,
  bytes = 7,
  enumeration = 8,
  list = 9,
  record = 10,
  variant = 11,
};

/// Values nest at most this deep wherever they are read from text or bytes.
inline constexpr int max_value_depth = 64;

struct Field;

/// Immutable data as it crosses between simulators. A copy is cheap and may go to another thread.
/// Each accessor throws an Error if the value is of another kind.
class Value {
 public:
  Value() = default;
  template <std::integral Number>
  Value(Number number)
      : kind_(std::same_as<Number, bool>                          ? Kind::boolean
              : std::is_unsigned_v<Number> && sizeof(Number) == 8 ? Kind::unsigned_integer
                                                                  : Kind::integer),
        bits_(static_cast<std::uint64_t>(number)) {}
  Value(double number) : kind_(Kind::real), bits_(__builtin_bit_cast(std::uint64_t, number)) {}
  Value(Duration span) : kind_(Kind::duration), bits_(static_cast<std::uint64_t>(span.ns())) {}
  Value(std::string text);
  Value(const char* text) : Value(std::string(text)) {}

  static Value bytes(std::string data);
  static Value enumeration(std::string name, std::int64_t number);
  static Value list(std::vector<Value> items);
  static Value record(std::vector<Field> fields);
  static Value variant(std::string alternative, Value value);

  Kind kind() const { return kind_; }
  bool is_none() const { return kind_ == Kind::none; }
  /// Whether number() works.
  bool is_number() const { return kind_ >= Kind::boolean && kind_ <= Kind::duration; }

  bool boolean() const { return checked(Kind::boolean) != 0; }
  /// A signed or unsigned integer that fits, or an enumeration's number.
  std::int64_t integer() const {
    return kind_ == Kind::integer ? static_cast<std::int64_t>(bits_) : other_integer();
  }
  /// A signed or unsigned integer that fits.
  std::uint64_t unsigned_integer() const;
  /// Any number as a double: a boolean is 0 or 1, and a duration is in seconds.
  double number() const { return kind_ == Kind::real ? __builtin_bit_cast(double, bits_) : other_number(); }
  Duration duration() const { return Duration::from_ns(static_cast<std::int64_t>(checked(Kind::duration))); }
  /// A string, bytes, or an enumeration's name.
  const std::string& text() const;
  std::span<const Value> items() const;
  std::span<const Field> fields() const;
  /// A variant's chosen alternative.
  const Field& alternative() const;

  /// A record's field, or null if it has none of that name.
  const Value* find(std::string_view name) const;
  /// A record's field, or an Error.
  const Value& at(std::string_view name) const;

  /// A number that passes through a port of type `any` takes its unit along, so that it can be converted on
  /// the far side. Everywhere else the port declares the unit, and this is empty.
  std::string_view unit() const;
  Value with_unit(std::shared_ptr<const std::string> unit) const;

  /// Same kind and same content; reals are compared by their bits.
  friend bool operator==(const Value& a, const Value& b);

 private:
  Value(Kind kind, std::uint64_t bits, std::shared_ptr<const void> shared)
      : kind_(kind), bits_(bits), shared_(std::move(shared)) {}

  std::uint64_t checked(Kind wanted) const {
    if (kind_ != wanted) mismatch(wanted);
    return bits_;
  }
  [[noreturn]] void mismatch(Kind wanted) const;
  std::int64_t other_integer() const;
  double other_number() const;

  Kind kind_ = Kind::none;
  std::uint64_t bits_ = 0;
  std::shared_ptr<const void> shared_;
};

struct Field {
  std::string name;
  Value value;

  friend bool operator==(const Field&, const Field&) = default;
};

/// The number, or none.
inline Value or_none(std::optional<double> number) { return number ? Value(*number) : Value(); }

/// The word for a kind in messages and in the process protocol: "bool", "int", "float", "string" and so on.
std::string_view to_string(Kind kind);

}  // namespace simweft
