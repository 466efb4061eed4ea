#include <fmt/format.h>

#include <bit>

#include "characters.hpp"
#include "layout.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft::fom {
namespace {

/// Elements that take no bytes cannot be checked against the bytes that there are.
constexpr std::size_t max_empty_elements = 1'000'000;

/// Thrown for an enumerator that the FOM lacks, and for which nothing can stand in.
struct Unreadable : std::exception {};

class Decoder {
 public:
  /// Encoders disagree on whether padding follows the count of an empty array.
  Decoder(std::string_view bytes, bool pads_empty_arrays, std::optional<std::uint64_t>* lacking)
      : bytes_(bytes), lacking_(lacking), pads_empty_arrays_(pads_empty_arrays) {}

  bool met_padded_empty_array() const { return met_padded_empty_array_; }

  /// Takes all the bytes. Some encoders pad the end, too.
  Value read_whole(const Layout& layout) {
    Value value = read(layout);
    if (bytes_.size() > aligned(at_, layout.boundary))
      throw Error(fmt::format("the value ends after {} bytes, but there are {}", at_, bytes_.size()));
    return value;
  }

 private:
  std::size_t left() const { return bytes_.size() - at_; }

  /// Padding at the very end may be missing.
  void skip_to(std::size_t boundary) { at_ = std::min(aligned(at_, boundary), bytes_.size()); }

  std::string_view take(std::size_t size) {
    if (size > left())
      throw Error(fmt::format("{} bytes are too few: it takes at least {}", bytes_.size(), at_ + size));
    at_ += size;
    return bytes_.substr(at_ - size, size);
  }

  std::uint64_t take_bits(std::size_t size, bool little_endian = false) {
    const std::string_view bytes = take(size);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < size; ++i)
      bits = bits << 8 | static_cast<unsigned char>(bytes[little_endian ? size - 1 - i : i]);
    return bits;
  }

  Value read(const Layout& layout, std::span<const Field> earlier = {}) {
    skip_to(layout.boundary);
    switch (layout.form) {
      case Layout::Form::number:
        return read_number(layout);
      case Layout::Form::enumeration: {
        const std::size_t position = read_enumerator(layout, true);
        return layout.kind == Kind::boolean ? Value(position == 1) : layout.enumerators[position];
      }
      case Layout::Form::array:
        return read_array(layout, earlier);
      case Layout::Form::record:
        return read_record(layout);
      case Layout::Form::variant:
        return read_variant(layout);
      default:
        skip_to(layout.part_boundary);
        return Value::record({});
    }
  }

  Value read_number(const Layout& layout) {
    const std::uint64_t bits = take_bits(layout.least_bytes, layout.little_endian);
    if (layout.kind == Kind::unsigned_integer) return bits;
    if (layout.kind == Kind::real) {
      return layout.least_bytes == 8 ? std::bit_cast<double>(bits)
                                     : double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
    }
    const std::size_t spare = layout.is_signed ? 64 - 8 * layout.least_bytes : 0;
    const std::int64_t number = static_cast<std::int64_t>(bits << spare) >> spare;
    return layout.kind == Kind::duration ? Value(Duration::from_ns(number)) : Value(number);
  }

  std::size_t read_enumerator(const Layout& layout, bool other_will_do) {
    const std::uint64_t code = take_bits(layout.least_bytes, layout.little_endian);
    const auto found = layout.by_code.find(code);
    if (found != layout.by_code.end()) return found->second;
    if (lacking_ == nullptr) throw Error(fmt::format("no enumerator has the value {}", code));
    *lacking_ = code;
    const auto other = layout.by_name.find("Other");
    if (!other_will_do || other == layout.by_name.end()) throw Unreadable();
    return other->second;
  }

  /// For a list that runs to the end, an upper bound.
  std::size_t read_length(const Layout& layout, std::span<const Field> earlier) {
    switch (layout.length) {
      case Layout::Length::fixed:
        return layout.least;
      case Layout::Length::rest:
        return left() / layout.base->least_bytes;
      case Layout::Length::from_field:
        return layout.length_for(earlier[layout.length_field].value.unsigned_integer());
      case Layout::Length::null_terminated: {
        const std::size_t end = bytes_.find('\0', at_);
        if (end == std::string_view::npos) throw Error("the text has no terminating zero");
        return end - at_;
      }
      default: {
        const std::size_t count = take_bits(4);
        if (count > 0 || pads_empty_arrays_) {
          met_padded_empty_array_ |= count == 0 && at_ % layout.base->boundary != 0;
          skip_to(layout.base->boundary);
        }
        return count;
      }
    }
  }

  /// Federates send empty arrays where a FOM asks for one element or more, so only the most is held against
  /// them.
  static void check_most(const Layout& layout, std::size_t count) {
    if (count > layout.most)
      throw Error(fmt::format("there are {} elements, but there may be at most {}", count, layout.most));
  }

  Value read_array(const Layout& layout, std::span<const Field> earlier) {
    const Layout& element = *layout.base;
    const std::size_t count = read_length(layout, earlier);
    if (element.least_bytes == 0) empty_elements_ += count * element.weight;
    if (element.least_bytes == 0 ? empty_elements_ > max_empty_elements
                                 : count > left() / element.least_bytes)
      throw Error(fmt::format("{} elements cannot be in the {} bytes that are left", count, left()));
    if (layout.content != Layout::Content::list && layout.content != Layout::Content::optional) {
      check_most(layout, count);
      const std::string_view bytes = take(count * element.least_bytes);
      if (layout.length == Layout::Length::null_terminated) take(1);
      return flat_value(layout, bytes);
    }
    std::vector<Value> items;
    const bool to_end = layout.length == Layout::Length::rest;
    while (to_end ? aligned(at_, element.boundary) < bytes_.size() : items.size() < count)
      items.push_back(read(element));
    check_most(layout, items.size());
    if (layout.content == Layout::Content::list) return Value::list(std::move(items));
    return items.empty() ? Value() : items.front();
  }

  static Value flat_value(const Layout& layout, std::string_view bytes) {
    if (layout.content == Layout::Content::bytes) return Value::bytes(std::string(bytes));
    if (layout.content == Layout::Content::any) return simweft::decode(bytes);
    std::string text = layout.content == Layout::Content::ascii
                           ? from_octets(bytes)
                           : from_utf16(bytes, layout.content == Layout::Content::exact_unicode);
    if (layout.length == Layout::Length::fixed) text.resize(std::min(text.size(), text.find('\0')));
    return text;
  }

  Value read_record(const Layout& layout) {
    std::vector<Field> fields;
    fields.reserve(layout.parts.size());
    for (const Layout::Part& part : layout.parts) {
      Value value = in_part(part.name, [&] { return read(*part.layout, fields); });
      if (part.layout->form != Layout::Form::padding) fields.push_back({part.name, std::move(value)});
    }
    return Value::record(std::move(fields));
  }

  Value read_variant(const Layout& layout) {
    const Layout::Part& part = layout.parts[read_enumerator(*layout.base, false)];
    const std::string_view all = bytes_;
    if (layout.extended) {
      skip_to(4);
      const std::size_t size = take_bits(4);
      skip_to(layout.part_boundary);
      bytes_ = all.substr(0, at_ + size);
      const std::size_t start = at_;
      take(size);
      at_ = start;
    }
    Value held = Value::record({});
    if (part.layout) {
      skip_to(layout.part_boundary);
      held = in_part(part.name, [&] { return read(*part.layout); });
    }
    if (layout.extended) at_ = bytes_.size();
    bytes_ = all;
    return Value::variant(part.name, std::move(held));
  }

  std::string_view bytes_;
  std::optional<std::uint64_t>* lacking_;
  std::size_t at_ = 0;
  std::size_t empty_elements_ = 0;
  bool pads_empty_arrays_;
  bool met_padded_empty_array_ = false;
};

}  // namespace

Value decode_as(const Layout& layout, std::string_view bytes, std::optional<std::uint64_t>* lacking) {
  // Bytes that are read with the wrong padding can look like an unknown enumerator, so strictness comes
  // first.
  if (Value value; lacking != nullptr && Problems().attempt({}, [&] { value = decode_as(layout, bytes); }))
    return value;
  Decoder decoder(bytes, true, lacking);
  try {
    try {
      return decoder.read_whole(layout);
    } catch (const Error&) {
      if (!decoder.met_padded_empty_array()) throw;
      return Decoder(bytes, false, lacking).read_whole(layout);
    }
  } catch (const Unreadable&) {
    return {};
  }
}

}  // namespace simweft::fom
