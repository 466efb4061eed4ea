#pragma once

#include <memory>
#include <optional>

#include "simweft/bus/blueprint.hpp"
#include "simweft/devs/kernel.hpp"
#include "simweft/devs/registry.hpp"

namespace simweft {

/// A kernel as a simulator on the bus. Throws as Kernel's constructor does.
std::unique_ptr<Simulator> make_devs_simulator(const Prototype& model, const KernelOptions& options = {});

/// Reads the keys `model` and `params` of a simulator of the kind `devs`.
std::unique_ptr<Blueprint> read_devs(Section& section, InputFiles& files, const Registry& registry);

/// Registers the coupled models that a scenario's `[models]` table puts together.
void read_models(const Setting& models, Registry& registry, Problems& problems);

/// The table `params` as a record of some of the fields of `type`, or nothing after adding problems. A field
/// that is a list of records may be given as a CSV file: its path, or a table with `file` and the keys of a
/// TableFormat.
std::optional<Value> read_parameters(const Setting& params, const Type& type, InputFiles& files,
                                     Problems& problems);

}  // namespace simweft
