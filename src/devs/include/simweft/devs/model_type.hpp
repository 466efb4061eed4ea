#pragma once

#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include "simweft/core/convert.hpp"
#include "simweft/devs/ports.hpp"

namespace simweft {

class Builder;

namespace detail {

/// A port with its payload's type erased.
struct PortType {
  std::string name;
  const std::type_info* payload = nullptr;
  /// With the port's unit. Of a payload that has no Codec it holds the unit alone, and both functions are
  /// null.
  Type type;
  Value (*to_value)(const void* payload) = nullptr;
  const void* (*from_value)(const Value& value, Post& post) = nullptr;

  template <class T>
  static PortType of(std::string name, std::string_view unit = {}) {
    PortType port{std::move(name), &typeid(T)};
    if constexpr (Encodable<T>) {
      port.type = type_of<T>();
      port.to_value = [](const void* payload) { return simweft::to_value(*static_cast<const T*>(payload)); };
      port.from_value = [](const Value& value, Post& post) -> const void* {
        return post.keep(simweft::from_value<T>(value));
      };
    }
    if (!unit.empty()) port.type.unit = unit;
    return port;
  }
};

/// How a link changes what `sent` carries into what `taken` takes, or nothing if the payload passes as it is.
/// Throws an Error if it does not fit.
std::optional<Conversion> link_conversion(const PortType& sent, const PortType& taken);

/// All that the kernel knows of one C++ type of model.
struct ModelType {
  /// Atomic models alone have these three. `transition` returns the time advance unless there is a
  /// `restructure`.
  Duration (*transition)(Block& block, Post& post, bool imminent) = nullptr;
  void (*output)(Block& block, Post& post) = nullptr;
  Duration (*time_advance)(Block& block) = nullptr;
  void (*restructure)(Block& block, Builder& builder) = nullptr;

  /// Makes an atomic model's first state, or a coupled model's parts.
  void (*create)(Block& block, const void* model, Builder& builder) = nullptr;
  void (*clone)(Block& block, Block& original) = nullptr;
  /// Null if there is nothing to do.
  void (*destroy)(Block& block) = nullptr;

  /// Null for a state, or for parameters, without a Codec. `revive` makes a model from saved parameters.
  Value (*save_state)(Block& block) = nullptr;
  void (*load_state)(Block& block, const Value& state) = nullptr;
  Value (*save_model)(Block& block) = nullptr;
  void (*revive)(Block& block, const Value& model) = nullptr;
  /// The types that it declares in `Adds`.
  std::vector<const ModelType& (*)()> adds;

  const std::type_info* identity = nullptr;
  /// The inputs, then the outputs.
  std::vector<PortType> ports;
  std::uint32_t inputs = 0;
  bool has_stream = true;
  /// The place of the model and its state in the block.
  std::size_t body_offset = 0;
  std::size_t body_size = 0;
  std::size_t alignment = alignof(Block);

  bool is_atomic() const { return transition != nullptr; }
  std::size_t routes() const { return ports.size() - (is_atomic() ? inputs : 0); }
  Ports bus_ports() const;
  Stream& stream(Block& block) const { return *block.at<Stream>(Block::stream_offset(routes())); }
};

template <class M>
const ModelType& model_type();

/// Appends the ports of a model's `In` or `Out`. Those of an array `out` are named out1, out2 and so on.
template <bool Inputs, class Ports>
void list_ports(std::vector<PortType>& list) {
  Ports ports;
  for_each_field(ports, [&]<class Field>(const std::string& name, Field& field) {
    std::size_t count = 0;
    for_each_port_of_field(field, [&]<class Port>(Port&) {
      static_assert(Port::is_input == Inputs, "`In` holds Input ports, and `Out` holds Output ports");
      list.push_back(PortType::of<typename Port::Payload>(
          AnyPort<Field> ? name : name + std::to_string(++count), Port::unit));
    });
  });
}

}  // namespace detail

/// A model of any type with its parameters set, from which kernels make their own copies on any thread.
class Prototype {
 public:
  template <class M>
    requires(!std::is_same_v<M, Prototype>)
  explicit Prototype(M model)
      : type_(&detail::model_type<M>()), model_(std::make_shared<const M>(std::move(model))) {}
  /// For a type that is made at run time. `model` keeps `type` alive.
  Prototype(const detail::ModelType& type, std::shared_ptr<const void> model)
      : type_(&type), model_(std::move(model)) {}

  const detail::ModelType& type() const { return *type_; }
  const void* model() const { return model_.get(); }

  /// The ports by which it can join a bus: all whose payloads have a Codec.
  Ports ports() const { return type_->bus_ports(); }

 private:
  const detail::ModelType* type_;
  std::shared_ptr<const void> model_;
};

}  // namespace simweft
