#include "subject.hpp"

#include <algorithm>

#include "simweft/core/encoding.hpp"
#include "simweft/fom/generate.hpp"

namespace simweft::hla {

Subject::Subject(RtiLink& link, const fom::Fom& fom, std::string_view name)
    : link_(&link), is_object_(name.starts_with(fom::object_root)), name_hash_(hash_bytes(name)) {
  const fom::Class& declared = fom.find(name);
  handle_ = is_object_ ? link.object_class(declared.name) : link.interaction_class(declared.name);
  codecs_ = fom::codecs_of(fom, declared);
  for (const fom::Attribute& attribute : declared.attributes) {
    names_.push_back(attribute.name);
    fields_.push_back(is_object_ ? link.attribute(handle_, attribute.name)
                                 : link.parameter(handle_, attribute.name));
  }
}

std::optional<std::size_t> Subject::position(std::string_view attribute) const {
  const auto found = std::ranges::find(names_, fom::identifier(attribute));
  return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
}

void Subject::publish() const {
  if (is_object_) return link_->publish_objects(handle_, fields_);
  link_->publish_interactions(handle_);
}

void Subject::subscribe() const {
  if (is_object_) return link_->subscribe_objects(handle_, fields_);
  link_->subscribe_interactions(handle_);
}

Fields Subject::fields(std::vector<Datum> data) const {
  Fields fields(size());
  for (Datum& datum : data) {
    const auto found = std::ranges::find(fields_, datum.field);
    if (found != fields_.end()) fields[found - fields_.begin()] = std::move(datum.bytes);
  }
  return fields;
}

std::vector<Datum> Subject::data(Fields fields) const {
  std::vector<Datum> data;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i]) data.push_back({fields_[i], std::move(*fields[i])});
  }
  return data;
}

std::vector<Value> Subject::decode(std::vector<Datum> data) const {
  std::vector<Value> values;
  for (const auto& field : fields(std::move(data)))
    values.push_back(field ? codecs_[values.size()].decode(*field) : Value());
  return values;
}

std::vector<Datum> Subject::encode(std::initializer_list<Value> values) const {
  std::vector<Datum> data;
  for (const Value& value : values)
    data.push_back({fields_[data.size()], codecs_[data.size()].encode(value)});
  return data;
}

std::uint64_t Subject::hash(const Fields& fields) const {
  std::uint64_t hash = name_hash_;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i]) hash = hash_bytes(*fields[i], hash + i);
  }
  return hash;
}

}  // namespace simweft::hla
