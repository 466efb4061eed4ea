#include "simweft/core/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "simweft/core/error.hpp"
#include "spares.hpp"

namespace simweft {
namespace {

using detail::Holder;
using detail::Spares;

static_assert(Kind::variant < Kind{alignof(detail::Shared)});

}  // namespace

Value::Value(std::string text) : Value(Kind::string, 0, Spares::text(std::move(text))) {}
Value Value::string(std::string_view text) { return {Kind::string, 0, Spares::text(text)}; }
Value Value::bytes(std::string data) { return {Kind::bytes, 0, Spares::text(std::move(data))}; }

Value Value::enumeration(std::string name, std::int64_t number) {
  return {Kind::enumeration, static_cast<std::uint64_t>(number), Spares::text(std::move(name))};
}

Value Value::list(std::vector<Value> items) {
  return {Kind::list, 0, new Holder<std::vector<Value>>{{}, std::move(items)}};
}

Value Value::record(std::vector<Field> fields) {
  return {Kind::record, 0, new Spares::Record{{{}, std::move(fields)}}};
}

Value Value::variant(std::string alternative, Value value) {
  return {Kind::variant, 0, new Holder<Field>{{}, {std::move(alternative), std::move(value)}}};
}

void Value::release(std::uintptr_t head) noexcept {
  detail::Shared* const held = shared(head);
  // The only owner need not count, as nobody else could make a copy.
  if (held->owners.load(std::memory_order_acquire) != 1 &&
      held->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) {
    return;
  }
  switch (static_cast<Kind>(head & kind_mask)) {
    case Kind::list:
      delete static_cast<Holder<std::vector<Value>>*>(held);
      break;
    case Kind::variant:
      delete static_cast<Holder<Field>*>(held);
      break;
    case Kind::record:
      Spares::give_back(static_cast<Spares::Record*>(held));
      break;
    default:
      Spares::give_back(static_cast<Spares::Text*>(held));
  }
}

RecordShape::RecordShape(std::vector<std::string> names) : names_(std::move(names)) {
  static std::atomic<std::uint64_t> count;
  id_ = ++count;
}

RecordBuilder::RecordBuilder(const RecordShape& shape) {
  Spares::Record* const record = Spares::record(shape.id_, shape.names_);
  record_ = {Kind::record, 0, record};
  fields_ = record->content.data();
}

void Value::mismatch(Kind wanted) const {
  throw Error(
      fmt::format("expected {}, but got {}", to_string(wanted), is_none() ? "null" : to_string(kind())));
}

std::int64_t Value::other_integer() const {
  if (kind() != Kind::enumeration && kind() != Kind::unsigned_integer) mismatch(Kind::integer);
  if (kind() == Kind::unsigned_integer && !std::in_range<std::int64_t>(bits_)) {
    throw Error(fmt::format("{} is too large for an int", bits_));
  }
  return static_cast<std::int64_t>(bits_);
}

std::uint64_t Value::unsigned_integer() const {
  if (kind() != Kind::unsigned_integer && integer() < 0) {
    throw Error(fmt::format("{} is negative, which a uint cannot be", integer()));
  }
  return bits_;
}

double Value::other_number() const {
  if (!is_number()) mismatch(Kind::real);
  if (kind() == Kind::duration) return duration().seconds();
  return kind() == Kind::integer ? static_cast<double>(integer()) : static_cast<double>(bits_);
}

const Field& Value::alternative() const {
  checked(Kind::variant);
  return content<Field>();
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

Value Value::with_unit(Value unit) const {
  if (!is_number()) mismatch(Kind::real);
  unit.checked(Kind::string);
  return {kind(), bits_, shared(std::exchange(unit.head_, 0))};
}

bool operator==(const Value& a, const Value& b) {
  if (a.kind() != b.kind() || a.bits_ != b.bits_) return false;
  if (a.head_ == b.head_) return true;
  switch (a.kind()) {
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
