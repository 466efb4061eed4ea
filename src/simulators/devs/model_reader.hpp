#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/simulators/devs.hpp"

namespace simweft::devs {

/// Turns a model's name and parameters, as a scenario gives them, into a Prototype.
class ModelReader {
 public:
  ModelReader(const Registry& registry, InputFiles& files, Problems& problems)
      : registry_(registry), files_(files), problems_(problems) {}

  /// Reads `model` and `params`. Returns nothing after adding problems.
  std::optional<Prototype> read(Section& section);

 private:
  std::optional<Prototype> bind(const Registry::Model& model, const Setting& params);
  std::optional<Prototype> assemble(const Setting& written, const Setting& params);

  const Registry& registry_;
  InputFiles& files_;
  Problems& problems_;
  /// The scenario's coupled models that are being put together, outermost first.
  std::vector<std::string> open_;
  std::size_t parts_ = 0;
};

/// Adds a model's refusal of one of `params`, at the place where that was given. For a parameter such as
/// "units[3]" that is the item of the list, or the row of its CSV file.
void add_refusal(const ParameterError& error, const Setting& params, const Type& type, InputFiles& files,
                 Problems& problems);

}  // namespace simweft::devs
