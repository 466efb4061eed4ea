#include "simweft/fom/codec.hpp"

#include <fmt/format.h>

#include "layout.hpp"

namespace simweft::fom {
namespace {

template <class Work>
auto about(std::string_view doing, const std::string& subject, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("cannot {} {}: {}", doing, subject, error.message()), error.hint());
  }
}

Value blank_array(const Layout& layout) {
  const std::size_t count = layout.length == Layout::Length::from_field ? layout.length_for(0) : layout.least;
  switch (layout.content) {
    case Layout::Content::list:
      return Value::list(count == 0 ? std::vector<Value>() : std::vector(count, blank_of(*layout.base)));
    case Layout::Content::bytes:
      return Value::bytes(std::string(count, '\0'));
    case Layout::Content::optional:
    case Layout::Content::any:
      return {};
    default:
      return std::string(layout.length == Layout::Length::fixed ? 0 : count, '0');
  }
}

}  // namespace

Type type_of(const Layout& layout) {
  if (layout.form == Layout::Form::array) {
    if (layout.content == Layout::Content::list) return Type::list(type_of(*layout.base));
    return {layout.content == Layout::Content::bytes ? Kind::bytes : Kind::string};
  }
  if (layout.form == Layout::Form::number || layout.form == Layout::Form::enumeration) {
    Type type{layout.kind, layout.unit};
    if (layout.kind != Kind::enumeration) return type;
    for (const Value& enumerator : layout.enumerators) type.members.push_back({enumerator.text(), {}});
    return type;
  }
  Type type{layout.form == Layout::Form::variant ? Kind::variant : Kind::record};
  for (const auto& [name, part] : layout.parts) {
    if (layout.form == Layout::Form::record && part->form == Layout::Form::padding) continue;
    type.members.push_back({name, part ? type_of(*part) : Type{Kind::record}});
  }
  return type;
}

Value blank_of(const Layout& layout) {
  if (layout.form == Layout::Form::number) return decode_as(layout, std::string(layout.least_bytes, '\0'));
  if (layout.form == Layout::Form::array) return blank_array(layout);
  if (layout.form == Layout::Form::record || layout.form == Layout::Form::padding) {
    std::vector<Field> fields;
    for (const auto& [name, part] : layout.parts) {
      if (part->form != Layout::Form::padding) fields.push_back({name, blank_of(*part)});
    }
    return Value::record(std::move(fields));
  }
  if (layout.by_name.empty()) throw Error("an enumeration has no enumerators");
  if (layout.form == Layout::Form::enumeration)
    return layout.kind == Kind::boolean ? Value(false) : layout.enumerators.front();
  const auto& [name, part] = layout.parts.front();
  return Value::variant(name, part ? blank_of(*part) : Value::record({}));
}

Codec::Codec(const Fom& fom, std::string_view data_type)
    : layout_(compile(fom, std::string(data_type), nullptr)), type_(type_of(*layout_)), subject_(data_type) {}

Codec::Codec(const Fom& fom, const Class& owner, const Attribute& attribute)
    : subject_(owner.short_name() + "." + attribute.name) {
  const Type* native = attribute.native ? &*attribute.native : nullptr;
  layout_ = about("use", subject_, [&] { return compile(fom, attribute.data_type, native); });
  type_ = native != nullptr ? *native : type_of(*layout_);
}

const Type& Codec::type() const { return type_; }

std::string Codec::encode(const Value& value) const {
  return about("encode", subject_, [&] { return encode_as(*layout_, value); });
}

Value Codec::decode(std::string_view bytes) const {
  return about("decode", subject_, [&] { return decode_as(*layout_, bytes); });
}

Value Codec::decode(std::string_view bytes, std::string& lacking) const {
  std::optional<std::uint64_t> code;
  Value value = about("decode", subject_, [&] { return decode_as(*layout_, bytes, &code); });
  if (code) {
    lacking = fmt::format("{} came with the enumerator {}, which the FOM lacks, so {}", subject_, *code,
                          value.is_none() ? "the value counts as not sent" : "it is read as `Other`");
  }
  return value;
}

Value Codec::blank() const { return blank_of(*layout_); }

std::vector<Codec> codecs_of(const Fom& fom, const Class& owner) {
  std::vector<Codec> codecs;
  codecs.reserve(owner.attributes.size());
  for (const Attribute& attribute : owner.attributes) codecs.emplace_back(fom, owner, attribute);
  return codecs;
}

}  // namespace simweft::fom
