#include "simweft/core/encoding.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <bit>
#include <cstring>
#include <utility>

#include "appender.hpp"
#include "simweft/core/error.hpp"

// A value is its kind's number in one byte, then its content. Numbers take 8 bytes, little-endian, and counts
// are LEB128. A number that carries a unit has the top bit of its kind set, and the unit follows it.

namespace simweft {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr unsigned has_unit = 0x80;

using detail::Appender;

char* put_count(char* at, std::size_t count) {
  for (; count >= 0x80; count >>= 7) *at++ = static_cast<char>(count | 0x80);
  *at = static_cast<char>(count);
  return at + 1;
}

template <class T>
char* put_word(char* at, T word) {
  static_assert(sizeof word == 8);
  std::memcpy(at, &word, sizeof word);
  return at + sizeof word;
}

[[gnu::always_inline]] inline char* put_text(Appender& out, char* at, const std::string& text) {
  return out.put(put_count(out.room(at), text.size()), text);
}

char* put_any(Appender& out, char* at, const Value& value);

/// Spares the commonest parts of a list or a record a call.
[[gnu::always_inline]] inline char* put_part(Appender& out, char* at, const Value& value) {
  const Kind kind = value.kind();
  if (kind == Kind::none) return out.put(at, static_cast<char>(kind));
  if (kind == Kind::string) return put_text(out, out.put(at, static_cast<char>(kind)), value.text());
  if ((kind != Kind::real && kind != Kind::integer) || !value.unit().empty()) return put_any(out, at, value);
  const auto bits = kind == Kind::real ? std::bit_cast<std::int64_t>(value.number()) : value.integer();
  return put_word(out.put(at, static_cast<char>(kind)), bits);
}

char* put_content(Appender& out, char* at, const Value& value) {
  switch (value.kind()) {
    case Kind::none:
      break;
    case Kind::boolean:
      return out.put(at, value.boolean() ? '\1' : '\0');
    case Kind::integer:
      return put_word(at, value.integer());
    case Kind::unsigned_integer:
      return put_word(at, value.unsigned_integer());
    case Kind::real:
      return put_word(at, value.number());
    case Kind::duration:
      return put_word(at, value.duration().ns());
    case Kind::enumeration:
      return put_text(out, put_word(at, value.integer()), value.text());
    case Kind::string:
    case Kind::bytes:
      return put_text(out, at, value.text());
    case Kind::list:
      at = put_count(at, value.items().size());
      for (const Value& item : value.items()) at = put_part(out, at, item);
      break;
    case Kind::record:
      at = put_count(at, value.fields().size());
      for (const Field& field : value.fields())
        at = put_part(out, put_text(out, at, field.name), field.value);
      break;
    case Kind::variant:
      return put_any(out, put_text(out, at, value.alternative().name), value.alternative().value);
  }
  return at;
}

/// The room that is made for a value's first byte also holds a word or a count after it.
char* put_any(Appender& out, char* at, const Value& value) {
  const std::string_view unit = value.unit();
  at = out.put(at, static_cast<char>(static_cast<unsigned>(value.kind()) | (unit.empty() ? 0 : has_unit)));
  at = put_content(out, at, value);
  return unit.empty() ? at : put_text(out, at, std::string(unit));
}

class Decoder {
 public:
  explicit Decoder(std::string_view& bytes) : bytes_(bytes) {}

  Value value(int depth) {
    if (depth > max_value_depth) malformed();
    const auto head = static_cast<unsigned char>(take(1).front());
    Value result = content(static_cast<Kind>(head & ~has_unit), depth);
    return (head & has_unit) == 0 ? result : result.with_unit(text());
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
  Appender appender(out);
  appender.flush(put_any(appender, appender.start(), value));
}

Value decode(std::string_view& bytes) { return Decoder(bytes).value(0); }

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string to_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace simweft
