#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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

namespace detail {

/// What the copies of a Value share. The alignment leaves the low bits of its address for the kind.
struct alignas(16) Shared {
  std::atomic<std::uint32_t> owners = 1;
  Shared* next_spare = nullptr;
};

template <class Content>
struct Holder : Shared {
  Content content;
};

}  // namespace detail

/// Immutable data as it crosses between simulators. A copy is cheap and may go to another thread.
/// Each accessor throws an Error if the value is of another kind.
class Value {
 public:
  Value() = default;
  template <std::integral Number>
  Value(Number number)
      : Value(std::same_as<Number, bool>                          ? Kind::boolean
              : std::is_unsigned_v<Number> && sizeof(Number) == 8 ? Kind::unsigned_integer
                                                                  : Kind::integer,
              static_cast<std::uint64_t>(number)) {}
  Value(double number) : Value(Kind::real, __builtin_bit_cast(std::uint64_t, number)) {}
  Value(Duration span) : Value(Kind::duration, static_cast<std::uint64_t>(span.ns())) {}
  Value(std::string text);
  Value(const char* text) : Value(string(text)) {}

  // In a large translation unit GCC runs out of its budget for inlining, even for members as small as these.
  [[gnu::always_inline]] Value(const Value& other) noexcept : head_(other.head_), bits_(other.bits_) {
    if (is_shared()) shared(head_)->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept
      : head_(std::exchange(other.head_, 0)), bits_(std::exchange(other.bits_, 0)) {}
  [[gnu::always_inline]] Value& operator=(Value other) noexcept {
    std::swap(head_, other.head_);
    bits_ = other.bits_;
    return *this;
  }
  [[gnu::always_inline]] ~Value() {
    if (is_shared()) release(head_);
  }

  static Value string(std::string_view text);
  static Value bytes(std::string data);
  static Value enumeration(std::string name, std::int64_t number);
  static Value list(std::vector<Value> items);
  static Value record(std::vector<Field> fields);
  static Value variant(std::string alternative, Value value);

  Kind kind() const { return static_cast<Kind>(head_ & kind_mask); }
  bool is_none() const { return kind() == Kind::none; }
  /// Whether number() works.
  bool is_number() const { return kind() >= Kind::boolean && kind() <= Kind::duration; }

  bool boolean() const { return checked(Kind::boolean) != 0; }
  /// A signed or unsigned integer that fits, or an enumeration's number.
  std::int64_t integer() const {
    return kind() == Kind::integer ? static_cast<std::int64_t>(bits_) : other_integer();
  }
  /// A signed or unsigned integer that fits.
  std::uint64_t unsigned_integer() const;
  /// Any number as a double: a boolean is 0 or 1, and a duration is in seconds.
  double number() const { return kind() == Kind::real ? __builtin_bit_cast(double, bits_) : other_number(); }
  Duration duration() const { return Duration::from_ns(static_cast<std::int64_t>(checked(Kind::duration))); }
  /// A string, bytes, or an enumeration's name.
  [[gnu::always_inline]] const std::string& text() const {
    if (kind() != Kind::bytes && kind() != Kind::enumeration) checked(Kind::string);
    return content<std::string>();
  }
  [[gnu::always_inline]] inline std::span<const Value> items() const;
  [[gnu::always_inline]] inline std::span<const Field> fields() const;
  /// A variant's chosen alternative.
  const Field& alternative() const;

  /// A record's field, or null if it has none of that name.
  const Value* find(std::string_view name) const;
  /// A record's field, or an Error.
  const Value& at(std::string_view name) const;

  /// A number that passes through a port of type `any` takes its unit along, so that it can be converted on
  /// the far side. Everywhere else the port declares the unit, and this is empty.
  std::string_view unit() const {
    return is_shared() && is_number() ? content<std::string>() : std::string_view{};
  }
  /// `unit` is a string.
  Value with_unit(Value unit) const;

  /// Same kind and same content; reals are compared by their bits.
  friend bool operator==(const Value& a, const Value& b);

 private:
  friend class RecordBuilder;
  static constexpr std::uintptr_t kind_mask = alignof(detail::Shared) - 1;

  Value(Kind kind, std::uint64_t bits, const detail::Shared* shared = nullptr)
      : head_(reinterpret_cast<std::uintptr_t>(shared) | static_cast<std::uintptr_t>(kind)), bits_(bits) {}

  bool is_shared() const { return head_ > kind_mask; }
  static detail::Shared* shared(std::uintptr_t head) {
    return reinterpret_cast<detail::Shared*>(head & ~kind_mask);  // NOLINT(performance-no-int-to-ptr)
  }
  template <class Content>
  const Content& content() const {
    return static_cast<const detail::Holder<Content>*>(shared(head_))->content;
  }
  static void release(std::uintptr_t head) noexcept;

  std::uint64_t checked(Kind wanted) const {
    if (kind() != wanted) mismatch(wanted);
    return bits_;
  }
  [[noreturn]] void mismatch(Kind wanted) const;
  std::int64_t other_integer() const;
  double other_number() const;

  /// The kind, plus the address of what is shared, if anything is.
  std::uintptr_t head_ = 0;
  std::uint64_t bits_ = 0;
};

struct Field {
  std::string name;
  Value value;

  friend bool operator==(const Field&, const Field&) = default;
};

std::span<const Value> Value::items() const {
  checked(Kind::list);
  return content<std::vector<Value>>();
}

std::span<const Field> Value::fields() const {
  checked(Kind::record);
  return content<std::vector<Field>>();
}

/// The names of the fields, for records that are made again and again. It may be shared between threads.
class RecordShape {
 public:
  explicit RecordShape(std::vector<std::string> names = {});

  const std::vector<std::string>& names() const { return names_; }

 private:
  friend class RecordBuilder;
  std::vector<std::string> names_;
  std::uint64_t id_;
};

/// Makes one record of a shape, several times as fast as Value::record(): it takes over the memory and the
/// names of an earlier one that is no longer used.
class RecordBuilder {
 public:
  explicit RecordBuilder(const RecordShape& shape);
  RecordBuilder(const RecordBuilder&) = delete;
  RecordBuilder& operator=(const RecordBuilder&) = delete;

  /// The value of a field by its position in the shape. It is none until it is set.
  Value& operator[](std::size_t position) { return fields_[position].value; }
  Value finish() && { return std::move(record_); }

 private:
  Value record_;
  Field* fields_;
};

/// The number, or none.
inline Value or_none(std::optional<double> number) { return number ? Value(*number) : Value(); }

/// The word for a kind in messages and in the process protocol: "bool", "int", "float", "string" and so on.
std::string_view to_string(Kind kind);

}  // namespace simweft
