#include "simweft/core/encoding.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <bit>
#include <cstring>

#include "simweft/core/error.hpp"

// A value is its kind's number in one byte, then its content. Numbers take 8 bytes, little-endian, and counts
// are LEB128. A number that carries a unit has the top bit of its kind set, and the unit follows it.

namespace simweft {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr unsigned has_unit = 0x80;

void put_count(std::string& out, std::size_t count) {
  for (; count >= 0x80; count >>= 7) out += static_cast<char>(count | 0x80);
  out += static_cast<char>(count);
}

void put_text(std::string& out, std::string_view text) {
  put_count(out, text.size());
  out += text;
}

template <class T>
void put_word(std::string& out, T word) {
  static_assert(sizeof word == 8);
  out.append(reinterpret_cast<const char*>(&word), sizeof word);
}

class Decoder {
 public:
  explicit Decoder(std::string_view& bytes) : bytes_(bytes) {}

  Value value(int depth) {
    if (depth > max_value_depth) malformed();
    const auto head = static_cast<unsigned char>(take(1).front());
    Value result = content(static_cast<Kind>(head & ~has_unit), depth);
    return (head & has_unit) == 0 ? result : result.with_unit(std::make_shared<const std::string>(text()));
  }

 private:
  [[noreturn]] static void malformed() { throw Error("the encoded value is cut short or malformed"); }

  std::string_view take(std::size_t size) {
    if (size > bytes_.size()) malformed();
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  template <class T>
  T word() {
    T result;
    const std::string_view taken = take(sizeof result);
    std::memcpy(&result, taken.data(), taken.size());
    return result;
  }

  /// Each counted thing takes a byte at least, which bounds what a bad count can allocate.
  std::size_t count() {
    std::size_t result = 0;
    for (int shift = 0; shift < 63; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      result |= std::size_t{byte & 0x7fU} << shift;
      if (result > bytes_.size()) break;
      if (byte < 0x80) return result;
    }
    malformed();
  }

  std::string text() { return std::string(take(count())); }

  Value content(Kind kind, int depth) {
    switch (kind) {
      case Kind::none:
        return {};
      case Kind::boolean:
        return take(1).front() != 0;
      case Kind::integer:
        return word<std::int64_t>();
      case Kind::unsigned_integer:
        return word<std::uint64_t>();
      case Kind::real:
        return word<double>();
      case Kind::duration:
        return Duration::from_ns(word<std::int64_t>());
      case Kind::string:
        return text();
      case Kind::bytes:
        return Value::bytes(text());
      case Kind::enumeration: {
        const auto number = word<std::int64_t>();
        return Value::enumeration(text(), number);
      }
      case Kind::list: {
        std::vector<Value> items;
        for (std::size_t left = count(); left > 0; --left) items.push_back(value(depth + 1));
        return Value::list(std::move(items));
      }
      case Kind::record: {
        std::vector<Field> fields;
        for (std::size_t left = count(); left > 0; --left) fields.push_back({text(), value(depth + 1)});
        return Value::record(std::move(fields));
      }
      case Kind::variant: {
        std::string name = text();
        return Value::variant(std::move(name), value(depth + 1));
      }
    }
    malformed();
  }

  std::string_view& bytes_;
};

}  // namespace

void encode(std::string& out, const Value& value) {
  const std::string_view unit = value.unit();
  out += static_cast<char>(static_cast<unsigned>(value.kind()) | (unit.empty() ? 0 : has_unit));
  switch (value.kind()) {
    case Kind::none:
      break;
    case Kind::boolean:
      out += static_cast<char>(value.boolean());
      break;
    case Kind::integer:
      put_word(out, value.integer());
      break;
    case Kind::unsigned_integer:
      put_word(out, value.unsigned_integer());
      break;
    case Kind::real:
      put_word(out, value.number());
      break;
    case Kind::duration:
      put_word(out, value.duration().ns());
      break;
    case Kind::enumeration:
      put_word(out, value.integer());
      [[fallthrough]];
    case Kind::string:
    case Kind::bytes:
      put_text(out, value.text());
      break;
    case Kind::list:
      put_count(out, value.items().size());
      for (const Value& item : value.items()) encode(out, item);
      break;
    case Kind::record:
      put_count(out, value.fields().size());
      for (const Field& field : value.fields()) {
        put_text(out, field.name);
        encode(out, field.value);
      }
      break;
    case Kind::variant:
      put_text(out, value.alternative().name);
      encode(out, value.alternative().value);
      break;
  }
  if (!unit.empty()) put_text(out, unit);
}

Value decode(std::string_view& bytes) { return Decoder(bytes).value(0); }

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string to_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace simweft
