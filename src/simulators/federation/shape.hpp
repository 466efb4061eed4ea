#pragma once

#include <vector>

#include "globe.hpp"
#include "identity.hpp"
#include "simweft/fom/codec.hpp"

namespace simweft::foreign {

/// How a FOM's data type looks on a port. Most look as their codec has them. RPR's and NETN's places,
/// markings and references become coordinates and texts, in records and lists too.
class Shape {
 public:
  Shape(const fom::Fom& fom, const std::string& data_type, const Globe& globe);

  const Type& type() const { return type_; }
  /// Whether it is RPR's SpatialVariantStruct.
  bool is_spatial() const { return form_ == Form::spatial; }

  /// From what the codec decodes to the port's value.
  Value inward(const Value& decoded, const Directory& directory) const;
  /// The other way. What is absent, at any depth, is blank.
  Value outward(const Value& given, Directory& directory) const;

 private:
  enum class Form : std::uint8_t { plain, record, list, spatial, location, marking, uuid, instance };

  static Form form_of(const fom::DataType& declared, const Type& type);

  Globe globe_;
  Form form_;
  Type type_;
  Value blank_;
  /// A record's fields, or a list's element.
  std::vector<Shape> parts_;
};

/// The type with itself and its records' fields optional, so that a sender maps only what it has.
Type partial(Type type);

/// `earlier`, with what `later` does not leave absent laid over it.
Value overlaid(const Value& earlier, const Value& later);

}  // namespace simweft::foreign
