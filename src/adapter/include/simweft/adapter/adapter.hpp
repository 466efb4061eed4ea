#pragma once

#include <memory>
#include <span>

#include "simweft/adapter/interface.hpp"
#include "simweft/bus/coupling.hpp"

namespace simweft::formal {

/// `model` with an adapter around it. The model's ports stay as they are, in their positions, and the ports
/// for system data follow them. A model with an empty interface comes back bare.
///
/// The interface must outlive the result. Throws an InputError with every way in which the model does not
/// fit it.
std::unique_ptr<Simulator> adapt(std::unique_ptr<Simulator> model, const Interface& interface);

/// Given which outputs of what adapt() returned are used, which of the model's own are: those that are used
/// directly, and those that a publication reads.
std::vector<bool> model_use(const Simulator& adapted, std::vector<bool> used);

/// Links each publication to the subscriptions of its class in the other simulators, with the sum of their
/// delays. Classes that are `resolved` are left to the `entities` simulator.
void link_bindings(CouplingScheme& scheme, std::span<const Interface> interfaces);

/// Adds a problem for each attribute that has subscribers, no default, and none of its class's publishers.
void check_coverage(std::span<const Interface> interfaces, Problems& problems);

}  // namespace simweft::formal
