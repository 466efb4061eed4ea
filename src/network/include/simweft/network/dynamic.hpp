#pragma once

/// Components whose fields are known only at run time, such as those of another language. All that they hold
/// and send is a Value, which the caller has made to fit its declared type.

#include "simweft/network/self.hpp"

namespace simweft::network {

/// Stores Values of `type`, each of which starts as `initial`.
StoredType stored_values(Type type, Value initial = {});

/// One link, as Neighbour is for a C++ type. It works whichever type first declared the kind.
class DynamicNeighbour : public Neighbour<void, void> {
 public:
  using Neighbour::Neighbour;

  /// These throw an Error if the kind has no ends or carries no messages.
  Value here() const;
  Value there() const;
  /// Sets the fields that the record names, at this component's end.
  void edit(const Value& fields) const;
  void send(const Value& message) const;
};

/// A component's links of one kind, as Links is for a C++ type.
class DynamicLinks : public AnyLinks {
 public:
  struct Received {
    Value value;
    /// Nothing if the sender has been removed since.
    std::optional<Peer> from;
  };

  std::vector<DynamicNeighbour> outgoing() const;
  std::vector<DynamicNeighbour> incoming() const;
  std::vector<Received> received() const;

  using AnyLinks::link;
  void link(Peer other, Value ends) const;
};

/// The component whose hook is running.
class DynamicSelf : public AnySelf {
 public:
  DynamicSelf(World& world, Pool& pool) : AnySelf(world), pool_(pool) {}

  /// Records of all fields.
  const Value& params() const;
  const Value& state() const;
  /// Sets the fields of the state that the record names.
  void set(const Value& fields) const;

  /// Kinds and ports go by their positions in the type.
  DynamicLinks links(std::size_t kind) const;
  void send(std::uint32_t output, const Value& value) const;
  /// In `input`: the message and its port.
  std::uint32_t input_port() const { return world_.input_port; }
  const Value& input() const { return *world_.input_value; }

  /// As Self::clone(). `changes` is none, or a record of the fields of the state in which the clone differs.
  void clone(Value changes = {}, std::optional<std::size_t> kind = {}) const;

 private:
  Pool& pool_;
};

/// A type with these records as its parameters and state. The caller then fills in its `kinds` (with
/// stored_values), its `inputs` and `outputs` (a name and a type each) and its hooks (with dynamic_hook).
ComponentType dynamic_type(Parameters parameters, Parameters initial_state);

/// A hook that calls `call` for each component in turn.
ComponentType::Hook dynamic_hook(std::function<void(DynamicSelf& self)> call);

}  // namespace simweft::network
