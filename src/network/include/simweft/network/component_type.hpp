#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simweft/devs/registry.hpp"
#include "simweft/network/detail/store.hpp"

namespace simweft::network {

struct World;
struct Pool;
struct Resident;

/// The kind of link that joins a clone to its parent unless the component names another.
inline constexpr std::string_view parent_kind = "parent";

/// One field of a component's parameters or state.
struct Attribute {
  std::string name;
  Type type;
  bool in_state = false;
  /// These take what Store::at() gives for the state or the parameters. `number` is empty unless the type is
  /// a number that is always there.
  std::function<Value(const void* object)> get;
  std::function<void(void* object, const Value& value)> set;
  std::function<double(const void* object)> number;
};

/// A kind of link as a component type declares it.
struct KindUse {
  std::string name;
  /// Nothing if the component works either way.
  std::optional<bool> directed;
  StoredType message;
  StoredType end;
};

/// All that a network knows of one type of component. See component.hpp and dynamic.hpp.
struct ComponentType : Registry::Entry {
  /// Calls a hook of each of `residents`. Empty where the type has no such hook.
  using Hook = std::function<void(World& world, Pool& pool, std::span<const Resident> residents)>;

  Parameters parameters;
  Parameters initial_state;
  StoredType model;
  StoredType state;
  /// The state's fields, then the parameters.
  std::vector<Attribute> attributes;
  std::vector<KindUse> kinds;
  std::vector<detail::PortType> inputs;
  std::vector<detail::PortType> outputs;

  std::function<void(const void* model)> validate;
  Hook init;
  Hook step;
  Hook receive;
  Hook wake;
  Hook input;
  Hook born;

  /// These give null for a name that is not there.
  const Attribute* attribute(std::string_view name) const;
  const KindUse* kind(std::string_view name) const;
  /// What a scenario may set: a record of all attributes.
  Type settable() const;
  std::string describe() const override;
};

}  // namespace simweft::network
