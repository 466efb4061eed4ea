// Instance::get() and Instance::set(): between Values and the C arrays of each type.

#include "instance.hpp"

namespace simweft::fmu {
namespace {

template <class Element>
Element to_element(const Value& value) {
  if constexpr (std::is_pointer_v<Element>) {
    return value.text().c_str();
  } else if constexpr (std::is_floating_point_v<Element>) {
    return static_cast<Element>(value.number());
  } else if constexpr (std::is_same_v<Element, std::uint64_t>) {
    return value.unsigned_integer();
  } else {
    return static_cast<Element>(value.kind() == Kind::boolean ? value.boolean() : value.integer());
  }
}

template <class Element>
Value from_element(Element element, Scalar scalar) {
  if constexpr (std::is_pointer_v<Element>) {
    return element == nullptr ? "" : element;
  } else if constexpr (std::is_floating_point_v<Element>) {
    return static_cast<double>(element);
  } else {
    return scalar == Scalar::boolean ? Value(element != 0) : Value(element);
  }
}

}  // namespace

/// Calls `work` with a zero of the C type that holds `scalar`.
template <class Work>
void Instance::with_element_type(Scalar scalar, Work work) const {
  switch (scalar) {
    case Scalar::float32:
      return work(float{});
    case Scalar::float64:
      return work(double{});
    case Scalar::int8:
      return work(std::int8_t{});
    case Scalar::uint8:
      return work(std::uint8_t{});
    case Scalar::int16:
      return work(std::int16_t{});
    case Scalar::uint16:
      return work(std::uint16_t{});
    case Scalar::int32:
      return work(std::int32_t{});
    case Scalar::uint32:
      return work(std::uint32_t{});
    case Scalar::int64:
      return work(std::int64_t{});
    case Scalar::uint64:
      return work(std::uint64_t{});
    case Scalar::boolean:
      return is_fmi2_ ? work(Flag{}) : work(bool{});
    case Scalar::enumeration:
      return is_fmi2_ ? work(std::int32_t{}) : work(std::int64_t{});
    default:
      return work(static_cast<const char*>(nullptr));
  }
}

template <class Element>
Element* Instance::buffer(std::size_t count) {
  if (buffer_.size() <= count) buffer_.resize(count + 1);
  auto* elements = reinterpret_cast<Element*>(buffer_.data());
  std::uninitialized_value_construct_n(elements, count);
  return elements;
}

template <class Element>
void Instance::transfer(const Method<>& method, std::span<const std::uint32_t> references, Element* elements,
                        std::size_t count) {
  insist(is_fmi2_ ? invoke(method, references.data(), references.size(), elements)
                  : invoke(method, references.data(), references.size(), elements, count),
         method.name);
}

void Instance::get(Scalar scalar, std::span<const std::uint32_t> references, std::span<Value> elements) {
  const Method<>& method = binary_.get[static_cast<std::size_t>(scalar)];
  const std::size_t count = elements.size();
  if (scalar == Scalar::binary) {
    std::vector<std::size_t> sizes(count);
    const char** data = buffer<const char*>(count);
    insist(invoke(method, references.data(), references.size(), sizes.data(), data, count), method.name);
    for (std::size_t i = 0; i < count; ++i) {
      elements[i] = Value::bytes(data[i] == nullptr ? std::string() : std::string(data[i], sizes[i]));
    }
    return;
  }
  with_element_type(scalar, [&]<class Element>(Element) {
    auto* data = buffer<Element>(count);
    transfer(method, references, data, count);
    for (std::size_t i = 0; i < count; ++i) elements[i] = from_element(data[i], scalar);
  });
}

void Instance::set(const Slot& slot, const Value& value) {
  elements_.clear();
  slot.flatten(value, elements_);
  const Scalar scalar = slot.variable->scalar;
  const Method<>& method = binary_.set[static_cast<std::size_t>(scalar)];
  const std::span reference(&slot.variable->reference, 1);
  with_element_type(scalar, [&]<class Element>(Element) {
    auto* data = buffer<Element>(slot.size);
    for (std::size_t i = 0; i < slot.size; ++i) data[i] = to_element<Element>(elements_[i]);
    if (scalar != Scalar::binary) return transfer(method, reference, data, slot.size);
    std::vector<std::size_t> sizes(slot.size);
    for (std::size_t i = 0; i < slot.size; ++i) sizes[i] = elements_[i].text().size();
    insist(invoke(method, reference.data(), reference.size(), sizes.data(), data, slot.size), method.name);
  });
}

}  // namespace simweft::fmu
