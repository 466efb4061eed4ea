#pragma once

#include <memory>
#include <span>
#include <vector>

#include "simweft/devs/model.hpp"

namespace simweft {

/// One instance of an atomic model whose ports are known only at run time, such as one written in the
/// scenario or in another language. Ports go by their positions, and values are of exactly their ports'
/// types.
class OpenModel {
 public:
  virtual ~OpenModel() = default;

  virtual Duration time_advance() const = 0;
  virtual void output(std::span<Output<Value>> outputs, const Context& context) = 0;
  /// Internal if `inputs` is empty, confluent if it is not and the model is imminent, and otherwise external.
  virtual void transition(bool imminent, Duration elapsed, std::span<const Input<Value>> inputs,
                          Context& context) = 0;

  virtual Value save() const = 0;
  virtual void load(const Value& state) = 0;
};

/// `make` gives an instance in its first state, and may be called on several threads at once.
Prototype open_prototype(const Ports& ports, std::function<std::unique_ptr<OpenModel>(Context&)> make,
                         bool can_save = true);

}  // namespace simweft
