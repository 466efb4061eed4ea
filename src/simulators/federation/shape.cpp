#include "shape.hpp"

#include <algorithm>

namespace simweft::foreign {
namespace {

/// A marking is ASCII, and ends at its first zero.
std::string marking_text(std::string text) {
  text.resize(std::min(text.size(), text.find('\0')));
  std::ranges::replace_if(text, [](unsigned char c) { return c >= 0x80; }, '?');
  return text;
}

/// Calls `translate(shape, value)` for a record's fields or a list's items, and gathers the results.
template <class Translate>
Value each_part(const std::vector<Shape>& parts, const Value& whole, Translate translate) {
  if (whole.kind() == Kind::list) {
    std::vector<Value> items(whole.items().begin(), whole.items().end());
    for (Value& item : items) item = translate(parts.front(), item);
    return Value::list(std::move(items));
  }
  std::vector<Field> fields(whole.fields().begin(), whole.fields().end());
  for (std::size_t i = 0; i < fields.size(); ++i) fields[i].value = translate(parts[i], fields[i].value);
  return Value::record(std::move(fields));
}

}  // namespace

Shape::Form Shape::form_of(const fom::DataType& declared, const Type& type) {
  const std::string& name = declared.name;
  if (name == "SpatialVariantStruct" && type.kind == Kind::variant) return Form::spatial;
  if (name == "WorldLocationStruct" && type.kind == Kind::record) return Form::location;
  if (name == "RTIobjectId" && type.kind == Kind::string) return Form::instance;
  if (type.kind == Kind::bytes && declared.cardinality == "16" &&
      (name == "UUID" || name == "TransactionId" || name.starts_with("Uuid")))
    return Form::uuid;
  if (type.kind == Kind::record &&
      type.member_names() == std::vector<std::string>{"MarkingEncodingType", "MarkingData"})
    return Form::marking;
  if (type.kind == Kind::list && declared.cardinality.find(',') == std::string::npos) return Form::list;
  return type.kind == Kind::record ? Form::record : Form::plain;
}

Shape::Shape(const fom::Fom& fom, const std::string& data_type, const Globe& globe) : globe_(globe) {
  const fom::Codec codec(fom, data_type);
  const fom::DataType& declared = fom.data_types.at(data_type);
  form_ = form_of(declared, codec.type());
  blank_ = codec.blank();
  if (form_ == Form::spatial || form_ == Form::location) {
    type_ = is_spatial() ? globe.state_type() : globe.place_type();
  } else if (form_ > Form::location) {
    type_ = {Kind::string};
  } else {
    type_ = codec.type();
    if (form_ == Form::plain) return;
    for (Member& member : type_.members) {
      const auto field = std::ranges::find(declared.parts, member.name, &fom::DataType::Part::name);
      member.type =
          parts_.emplace_back(fom, form_ == Form::list ? declared.base : field->data_type, globe).type();
    }
  }
}

Value Shape::inward(const Value& decoded, const Directory& directory) const {
  switch (form_) {
    case Form::plain:
      return decoded;
    case Form::spatial:
      return globe_.state(Motion::from_spatial(decoded));
    case Form::location:
      return globe_.place(vector_of(decoded));
    case Form::marking:
      return marking_text(decoded.at("MarkingData").text());
    case Form::uuid:
      return directory.id_of_uuid(decoded.text());
    case Form::instance:
      return directory.id_of_instance(decoded.text());
    default:
      return each_part(parts_, decoded,
                       [&](const Shape& part, const Value& value) { return part.inward(value, directory); });
  }
}

Value Shape::outward(const Value& given, Directory& directory) const {
  if (given.is_none()) return blank_;
  switch (form_) {
    case Form::plain:
      return given;
    case Form::spatial:
      return globe_.motion(given).spatial();
    case Form::location:
      return world_location(globe_.position(given));
    case Form::marking: {
      std::string data = marking_text(given.text());
      data.resize(blank_.at("MarkingData").text().size());
      return Value::record(
          {{"MarkingEncodingType", "ASCII"}, {"MarkingData", Value::bytes(std::move(data))}});
    }
    case Form::uuid:
      return Value::bytes(directory.uuid_of(given.text()));
    case Form::instance:
      return directory.instance_of(given.text());
    default:
      return each_part(parts_, given,
                       [&](const Shape& part, const Value& value) { return part.outward(value, directory); });
  }
}

Type partial(Type type) {
  type.optional = true;
  if (type.kind == Kind::record) {
    for (Member& member : type.members) member.type = partial(std::move(member.type));
  }
  return type;
}

Value overlaid(const Value& earlier, const Value& later) {
  if (later.is_none()) return earlier;
  if (later.kind() != Kind::record || earlier.is_none()) return later;
  std::vector<Field> fields(later.fields().begin(), later.fields().end());
  for (Field& field : fields) field.value = overlaid(earlier.at(field.name), field.value);
  return Value::record(std::move(fields));
}

}  // namespace simweft::foreign
