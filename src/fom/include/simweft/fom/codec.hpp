#pragma once

#include <memory>
#include <string>
#include <vector>

#include "simweft/fom/model.hpp"

namespace simweft::fom {

struct Layout;

/// Turns the values of one data type into its standard encoding and back. It does not refer to the FOM, is
/// cheap to copy, and may be shared between threads.
class Codec {
 public:
  /// Throws an Error for a data type that is unknown, holds itself, or has an encoding of a vendor's own.
  Codec(const Fom& fom, std::string_view data_type);
  /// For an attribute of the class `owner`, which errors then name along with the attribute. In a generated
  /// FOM every value of the attribute's native type comes back exactly as it was.
  Codec(const Fom& fom, const Class& owner, const Attribute& attribute);

  /// Arrays of characters are strings and arrays of octets bytes. A variant's alternatives have the names of
  /// its discriminant's enumerators.
  const Type& type() const;

  /// Throws an Error for a value that does not fit: a number out of range, or an array of the wrong length.
  std::string encode(const Value& value) const;
  /// Throws an Error for bytes that are short or malformed. It allocates in proportion to their size.
  Value decode(std::string_view bytes) const;
  /// The same, but it bears with an enumerator that the FOM lacks, and says so in `lacking`. That becomes the
  /// enumeration's `Other`. If there is none, or it is a variant's discriminant, the whole value is none.
  Value decode(std::string_view bytes, std::string& lacking) const;

  /// Zeros, first enumerators, and arrays of their least length.
  Value blank() const;

 private:
  std::shared_ptr<const Layout> layout_;
  Type type_;
  /// "Class.attribute", or the data type's name.
  std::string subject_;
};

/// The codecs of a class's own attributes, in their order.
std::vector<Codec> codecs_of(const Fom& fom, const Class& owner);

}  // namespace simweft::fom
