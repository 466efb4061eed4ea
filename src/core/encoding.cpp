#include "simweft/core/encoding.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "simweft/core/error.hpp"

// A value is its kind's number in one byte, then its content. Numbers take 8 bytes, little-endian, and counts
// are LEB128. A number that carries a unit has the top bit of its kind set, and the unit follows it.

namespace simweft {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr unsigned has_unit = 0x80;

/// Appends to a string through a small buffer. Every message is encoded for the digest, and a call into the
/// string for each byte and name would take most of that time.
class Encoder {
 public:
  explicit Encoder(std::string& out) : out_(out) {}

  void put(const Value& value) {
    const std::string_view unit = value.unit();
    put_byte(static_cast<unsigned>(value.kind()) | (unit.empty() ? 0 : has_unit));
    switch (value.kind()) {
      case Kind::none:
        break;
      case Kind::boolean:
        put_byte(value.boolean() ? 1 : 0);
        break;
      case Kind::integer:
        put_word(value.integer());
        break;
      case Kind::unsigned_integer:
        put_word(value.unsigned_integer());
        break;
      case Kind::real:
        put_word(value.number());
        break;
      case Kind::duration:
        put_word(value.duration().ns());
        break;
      case Kind::enumeration:
        put_word(value.integer());
        [[fallthrough]];
      case Kind::string:
      case Kind::bytes:
        put_text(value.text());
        break;
      case Kind::list:
        put_count(value.items().size());
        for (const Value& item : value.items()) put(item);
        break;
      case Kind::record:
        put_count(value.fields().size());
        for (const Field& field : value.fields()) {
          put_text(field.name);
          put(field.value);
        }
        break;
      case Kind::variant:
        put_text(value.alternative().name);
        put(value.alternative().value);
        break;
    }
    if (!unit.empty()) put_text(unit);
  }

  void flush() { out_.append(buffer_.data(), std::exchange(used_, 0)); }

 private:
  /// `size` is at most that of the buffer.
  char* room(std::size_t size) {
    if (used_ + size > buffer_.size()) flush();
    return buffer_.data() + std::exchange(used_, used_ + size);
  }

  void put_byte(std::size_t byte) { *room(1) = static_cast<char>(byte); }

  void put_count(std::size_t count) {
    for (; count >= 0x80; count >>= 7) put_byte(count | 0x80);
    put_byte(count);
  }

  void put_text(std::string_view text) {
    put_count(text.size());
    if (text.size() <= buffer_.size()) {
      text.copy(room(text.size()), text.size());
    } else {
      flush();
      out_ += text;
    }
  }

  template <class T>
  void put_word(T word) {
    static_assert(sizeof word == 8);
    std::memcpy(room(sizeof word), &word, sizeof word);
  }

  std::string& out_;
  std::size_t used_ = 0;
  std::array<char, 256> buffer_;
};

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
  Encoder encoder(out);
  encoder.put(value);
  encoder.flush();
}

Value decode(std::string_view& bytes) { return Decoder(bytes).value(0); }

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string to_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace simweft
