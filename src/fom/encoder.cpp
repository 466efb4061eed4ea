#include <fmt/format.h>

#include <bit>
#include <cfloat>
#include <cmath>

#include "characters.hpp"
#include "layout.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft::fom {
namespace {

class Encoder {
 public:
  std::string out;

  void write(const Layout& layout, const Value& value) {
    pad(layout.boundary);
    switch (layout.form) {
      case Layout::Form::number:
        return put(bits_of(layout, value), layout.least_bytes, layout.little_endian);
      case Layout::Form::enumeration:
        return put_enumerator(layout, layout.kind == Kind::boolean ? std::size_t{value.boolean()}
                                                                   : position_of(layout, value.text()));
      case Layout::Form::array:
        return write_array(layout, value, nullptr);
      case Layout::Form::record:
        return write_record(layout, value);
      case Layout::Form::variant:
        return write_variant(layout, value.alternative());
      case Layout::Form::padding:
        return pad(layout.part_boundary);
    }
  }

 private:
  void pad(std::size_t boundary) { out.resize(aligned(out.size(), boundary)); }

  void put(std::uint64_t bits, std::size_t size, bool little_endian = false) {
    for (std::size_t i = 0; i < size; ++i)
      out += static_cast<char>(bits >> 8 * (little_endian ? i : size - 1 - i));
  }

  void put_enumerator(const Layout& layout, std::size_t position) {
    put(layout.codes[position], layout.least_bytes, layout.little_endian);
  }

  static std::uint64_t bits_of(const Layout& layout, const Value& value) {
    const std::size_t bits = 8 * layout.least_bytes;
    if (layout.kind == Kind::duration) return static_cast<std::uint64_t>(value.duration().ns());
    if (layout.kind == Kind::unsigned_integer) return value.unsigned_integer();
    if (layout.kind == Kind::real) {
      const double number = value.number();
      if (bits == 64) return std::bit_cast<std::uint64_t>(number);
      if (std::isfinite(number) && std::abs(number) > FLT_MAX)
        throw Error(fmt::format("{} does not fit a 32-bit float", number));
      return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    }
    const std::int64_t number = value.integer();
    const std::int64_t most = INT64_MAX >> (64 - bits - (layout.is_signed ? 0 : 1));
    const std::int64_t least = layout.is_signed ? -most - 1 : 0;
    if (number < least || number > most)
      throw Error(fmt::format("{} is not between {} and {}", number, least, most));
    return static_cast<std::uint64_t>(number);
  }

  static std::size_t position_of(const Layout& layout, const std::string& name) {
    const auto found = layout.by_name.find(name);
    if (found != layout.by_name.end()) return found->second;
    throw Error("there is no enumerator " + in_quotes(name),
                suggest(name, type_of(layout).member_names(), "enumerators"));
  }

  void put_length(const Layout& layout, std::size_t count, const Value* record) {
    const bool tied = layout.length == Layout::Length::from_field;
    const std::size_t least =
        tied ? layout.length_for(record->fields()[layout.length_field].value.unsigned_integer())
             : layout.least;
    const std::size_t most = tied ? least : layout.most;
    if (count < least || count > most) {
      throw Error(fmt::format("there are {} elements, but there must be {} {}", count,
                              least == most   ? "exactly"
                              : count < least ? "at least"
                                              : "at most",
                              count < least ? least : most));
    }
    if (layout.length != Layout::Length::counted) return;
    put(count, 4);
    pad(layout.base->boundary);
  }

  static std::string flat_bytes(const Layout& layout, const Value& value) {
    std::string bytes;
    if (layout.content == Layout::Content::any) {
      simweft::encode(bytes, value);
      return bytes;
    }
    bytes = layout.base->least_bytes == 2 ? to_utf16(value.text()) : value.text();
    // A text in a fixed array ends at its first zero.
    const std::size_t fixed = layout.least * layout.base->least_bytes;
    if (layout.content != Layout::Content::bytes && layout.length == Layout::Length::fixed &&
        bytes.size() < fixed)
      bytes.resize(fixed);
    return bytes;
  }

  void write_array(const Layout& layout, const Value& value, const Value* record) {
    if (layout.content == Layout::Content::list || layout.content == Layout::Content::optional) {
      const auto items = layout.content == Layout::Content::list ? value.items()
                                                                 : std::span(&value, value.is_none() ? 0 : 1);
      put_length(layout, items.size(), record);
      for (const Value& item : items) write(*layout.base, item);
      return;
    }
    const std::string bytes = flat_bytes(layout, value);
    put_length(layout, bytes.size() / layout.base->least_bytes, record);
    out += bytes;
    if (layout.length != Layout::Length::null_terminated) return;
    if (bytes.find('\0') != std::string::npos) throw Error("a null-terminated text cannot hold a zero byte");
    out += '\0';
  }

  void write_record(const Layout& layout, const Value& value) {
    const std::span<const Field> fields = value.fields();
    std::size_t next = 0;
    for (const Layout::Part& part : layout.parts) {
      if (part.layout->form == Layout::Form::padding) {
        pad(part.layout->part_boundary);
        continue;
      }
      if (next == fields.size() || fields[next].name != part.name)
        throw Error(fmt::format("field {} of the record must be `{}`", next + 1, part.name));
      const Value& field = fields[next++].value;
      in_part(part.name, [&] {
        if (part.layout->length != Layout::Length::from_field) return write(*part.layout, field);
        pad(part.layout->boundary);
        write_array(*part.layout, field, &value);
      });
    }
  }

  void write_variant(const Layout& layout, const Field& chosen) {
    const std::size_t position = position_of(layout, chosen.name);
    put_enumerator(*layout.base, position);
    const Layout* held = layout.parts[position].layout.get();
    Encoder alternative;
    if (held != nullptr) in_part(chosen.name, [&] { alternative.write(*held, chosen.value); });
    if (layout.extended) {
      pad(4);
      put(alternative.out.size(), 4);
    }
    if (held != nullptr || layout.extended) pad(layout.part_boundary);
    out += alternative.out;
  }
};

}  // namespace

std::string encode_as(const Layout& layout, const Value& value) {
  Encoder encoder;
  encoder.write(layout, value);
  return std::move(encoder.out);
}

}  // namespace simweft::fom
