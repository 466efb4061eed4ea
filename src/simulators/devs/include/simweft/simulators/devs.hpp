#pragma once

#include <memory>
#include <optional>

#include "simweft/bus/blueprint.hpp"
#include "simweft/devs/kernel.hpp"
#include "simweft/devs/registry.hpp"

namespace simweft {

/// A kernel as a simulator on the bus. Throws as Kernel's constructor does.
std::unique_ptr<Simulator> make_devs_simulator(const Prototype& model, const KernelOptions& options = {});

/// Runs `model`. A fault in making it is reported at `at`.
std::unique_ptr<Blueprint> make_devs_blueprint(Prototype model, Location at);

/// A registered model that is not a C++ type, and reads its parameters in its own way.
class ModelSource : public Registry::Entry {
 public:
  /// `params` is a table. Gives nothing after adding problems.
  virtual std::optional<Prototype> read(const Setting& params, InputFiles& files,
                                        Problems& problems) const = 0;
};

/// Reads the keys `model` and `params` of a simulator of the kind `devs`.
std::unique_ptr<Blueprint> read_devs(Section& section, InputFiles& files, const Registry& registry);

/// Registers the coupled models that a scenario's `[models]` table puts together. Entries with a `kind` are
/// left to that kind. The registry refers to `models` from then on.
void read_models(const Setting& models, Registry& registry, Problems& problems);

/// The table `params` as a record of some of the fields of `type`, or nothing after adding problems. A field
/// that is a list of records may be given as a CSV file: its path, or a table with `file` and the keys of a
/// TableFormat.
std::optional<Value> read_parameters(const Setting& params, const Type& type, InputFiles& files,
                                     Problems& problems);

}  // namespace simweft
