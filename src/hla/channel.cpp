#include "channel.hpp"

#include "simweft/adapter/formal.hpp"

namespace simweft::hla {

Channel::Channel(const Subject& subject, const Type& type, bool formal, std::string suffix)
    : subject_(&subject), record_(formal ? &type : nullptr), suffix_(std::move(suffix)) {
  if (!formal) return;
  for (const Member& member : type.members) positions_.push_back(subject.position(member.name));
}

Channel::Packed Channel::pack(const Value& value) const {
  if (record_ == nullptr) return {{subject_->codec(0).encode(value)}};
  Fields fields(subject_->size());
  std::vector<Value> rest;
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    const Value& field = value.fields()[i].value;
    if (const auto position = positions_[i]; !position) {
      rest.push_back(field);
    } else if (!field.is_none()) {
      fields[*position] = subject_->codec(*position).encode(field);
    }
  }
  return {std::move(fields), Value::list(std::move(rest))};
}

Value Channel::unpack(const Packed& packed) const {
  const auto decode = [&](std::size_t position) {
    const std::optional<std::string>& bytes = packed.fields[position];
    return bytes ? subject_->codec(position).decode(*bytes) : Value();
  };
  if (record_ == nullptr) return decode(0);
  std::vector<Value> values;
  values.reserve(positions_.size());
  auto rest = packed.rest.items().begin();
  for (const auto& position : positions_) values.push_back(position ? decode(*position) : *rest++);
  return formal::make_record(*record_, values);
}

}  // namespace simweft::hla
