#include "simweft/core/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "simweft/core/error.hpp"

namespace simweft {
namespace {

template <class T>
std::shared_ptr<const void> share(T content) {
  return std::make_shared<const T>(std::move(content));
}

template <class T>
const T& content(const std::shared_ptr<const void>& shared) {
  return *static_cast<const T*>(shared.get());
}

}  // namespace

Value::Value(std::string text) : Value(Kind::string, 0, share(std::move(text))) {}
Value Value::bytes(std::string data) { return {Kind::bytes, 0, share(std::move(data))}; }
Value Value::list(std::vector<Value> items) { return {Kind::list, 0, share(std::move(items))}; }
Value Value::record(std::vector<Field> fields) { return {Kind::record, 0, share(std::move(fields))}; }

Value Value::enumeration(std::string name, std::int64_t number) {
  return {Kind::enumeration, static_cast<std::uint64_t>(number), share(std::move(name))};
}

Value Value::variant(std::string alternative, Value value) {
  return {Kind::variant, 0, share(Field{std::move(alternative), std::move(value)})};
}

void Value::mismatch(Kind wanted) const {
  throw Error(
      fmt::format("expected {}, but got {}", to_string(wanted), is_none() ? "null" : to_string(kind_)));
}

std::int64_t Value::other_integer() const {
  if (kind_ != Kind::enumeration && kind_ != Kind::unsigned_integer) mismatch(Kind::integer);
  if (kind_ == Kind::unsigned_integer && !std::in_range<std::int64_t>(bits_)) {
    throw Error(fmt::format("{} is too large for an int", bits_));
  }
  return static_cast<std::int64_t>(bits_);
}

std::uint64_t Value::unsigned_integer() const {
  if (kind_ != Kind::unsigned_integer && integer() < 0) {
    throw Error(fmt::format("{} is negative, which a uint cannot be", integer()));
  }
  return bits_;
}

double Value::other_number() const {
  if (!is_number()) mismatch(Kind::real);
  if (kind_ == Kind::duration) return duration().seconds();
  return kind_ == Kind::integer ? static_cast<double>(integer()) : static_cast<double>(bits_);
}

const std::string& Value::text() const {
  if (kind_ != Kind::bytes && kind_ != Kind::enumeration) checked(Kind::string);
  return content<std::string>(shared_);
}

std::span<const Value> Value::items() const {
  checked(Kind::list);
  return content<std::vector<Value>>(shared_);
}

std::span<const Field> Value::fields() const {
  checked(Kind::record);
  return content<std::vector<Field>>(shared_);
}

const Field& Value::alternative() const {
  checked(Kind::variant);
  return content<Field>(shared_);
}

const Value* Value::find(std::string_view name) const {
  for (const Field& field : fields()) {
    if (field.name == name) return &field.value;
  }
  return nullptr;
}

const Value& Value::at(std::string_view name) const {
  const Value* value = find(name);
  if (value == nullptr) throw Error(fmt::format("the record has no field `{}`", name));
  return *value;
}

std::string_view Value::unit() const {
  return is_number() && shared_ ? content<std::string>(shared_) : std::string_view{};
}

Value Value::with_unit(std::shared_ptr<const std::string> unit) const {
  if (!is_number()) mismatch(Kind::real);
  return {kind_, bits_, std::move(unit)};
}

bool operator==(const Value& a, const Value& b) {
  if (a.kind_ != b.kind_ || a.bits_ != b.bits_) return false;
  if (a.shared_ == b.shared_) return true;
  switch (a.kind_) {
    case Kind::string:
    case Kind::bytes:
    case Kind::enumeration:
      return a.text() == b.text();
    case Kind::list:
      return std::ranges::equal(a.items(), b.items());
    case Kind::record:
      return std::ranges::equal(a.fields(), b.fields());
    case Kind::variant:
      return a.alternative() == b.alternative();
    default:
      return a.unit() == b.unit();
  }
}

std::string_view to_string(Kind kind) {
  constexpr std::array names{"any",    "bool",  "int",  "uint", "float",  "duration",
                             "string", "bytes", "enum", "list", "record", "variant"};
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace simweft
