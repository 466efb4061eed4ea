#pragma once

/// All that is needed to write a component: a plain struct whose data members are its parameters, with a
/// `State` of attributes. It may have `Kinds`, a struct of Links; `In` and `Out`, structs of ports; and `void
/// validate() const`. Its hooks are all optional and const, and each may take a `Self<C>&` last:
///
///     void init(State&)              at time 0, once the links are there
///     void receive(State&)           when messages arrive on its links
///     void wake(State&)              when its timer runs out
///     void step(State&)              at the end of each common time step
///     void born(State&)              in a clone, as soon as it has been made
///     void input(State&, const In&)  for each message from outside the network; goes with `In`
///
/// At one tag they run in this order, and each sees its neighbours as the one before left them. A hook with
/// the wrong signature is a compile error. See dynamic.hpp for components that are not C++ types.

#include "simweft/network/detail/hooks.hpp"

namespace simweft::network {

/// Lets scenarios name the component C. `name` is like "water.Paddy", and `summary` one sentence.
template <class C>
void add_component(Registry& registry, const std::string& name, std::string summary = {}) {
  // The description is static, so the pointer owns nothing.
  registry.add(name, std::move(summary), {std::shared_ptr<void>(), &component_type<C>()});
}

}  // namespace simweft::network
