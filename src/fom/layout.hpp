#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "simweft/fom/model.hpp"

namespace simweft::fom {

/// A data type with every name resolved: what its bytes look like, and which Value they stand for.
struct Layout {
  enum class Form : std::uint8_t { number, enumeration, array, record, variant, padding };
  /// How an array's length is known.
  enum class Length : std::uint8_t {
    fixed,
    counted,
    null_terminated,
    /// It runs to the end of the value.
    rest,
    /// It follows from an earlier field of the record around it.
    from_field,
  };
  /// What an array's elements stand for together.
  enum class Content : std::uint8_t { list, bytes, ascii, unicode, exact_unicode, optional, any };

  struct Part {
    std::string name;
    /// Null for an alternative that holds nothing.
    std::shared_ptr<const Layout> layout;
  };

  Form form = Form::number;
  /// Its first byte lies at a multiple of this.
  std::size_t boundary = 1;
  std::size_t least_bytes = 0;
  /// Whether it takes all the bytes that are left, so that nothing can follow it.
  bool open_ended = false;
  /// How many types it unfolds into.
  std::size_t weight = 1;

  /// For a number or an enumeration, whose size is `least_bytes`.
  Kind kind = Kind::integer;
  bool is_signed = false;
  bool little_endian = false;
  std::string unit;
  /// An enumeration's values by position, what is sent for each, and the position for what is received.
  std::vector<Value> enumerators;
  std::vector<std::uint64_t> codes;
  std::unordered_map<std::uint64_t, std::size_t> by_code;
  std::unordered_map<std::string, std::size_t> by_name;

  /// An array's element, or a variant's discriminant.
  std::shared_ptr<const Layout> base;
  Length length = Length::fixed;
  Content content = Content::list;
  std::size_t least = 0;
  std::size_t most = 0;
  /// With Length::from_field: that field's position, and the length for its value.
  std::size_t length_field = 0;
  std::uint64_t (*length_for)(std::uint64_t) = nullptr;

  /// A record's fields, or a variant's alternative for each enumerator.
  std::vector<Part> parts;
  /// A variant's alternative starts at a multiple of this.
  std::size_t part_boundary = 1;
  /// Whether a variant says how long its alternative is.
  bool extended = false;
};

/// `native` is the type that generated the data type, or null. Throws an Error if there is no such layout.
std::shared_ptr<const Layout> compile(const Fom& fom, const std::string& data_type, const Type* native);

Type type_of(const Layout& layout);
Value blank_of(const Layout& layout);
std::string encode_as(const Layout& layout, const Value& value);
/// With `lacking`, it bears with enumerators as Codec::decode() describes, and puts the value of one there.
Value decode_as(const Layout& layout, std::string_view bytes,
                std::optional<std::uint64_t>* lacking = nullptr);

/// A FOM's free text for a unit as one that Simweft knows, or empty.
std::string known_unit(std::string_view units);

constexpr std::size_t aligned(std::size_t offset, std::size_t boundary) {
  return (offset + boundary - 1) / boundary * boundary;
}

/// Calls `work`, and adds the part's name to an Error from it.
template <class Work>
auto in_part(const std::string& name, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error("in `" + name + "`, " + error.message(), error.hint());
  }
}

}  // namespace simweft::fom
