#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/settings.hpp"

namespace simweft {

class InputFiles;
class Registry;

/// A value that takes the place of the file's: from `--set`, or a level of a study's factor.
struct Override {
  /// A parameter's name, or a dotted path such as `simulators.basin.params.area` or `links[0].delay`.
  std::string name;
  Setting value;
};

/// `text` is a TOML value, or else a string. Problems with it are reported at `origin`, such as "--seed".
Override make_override(std::string name, std::string_view text, const std::string& origin);
/// Reads the NAME=VALUE of `--set`. Throws an InputError if it has no name or no `=`.
Override parse_override(std::string_view assignment);

/// A scenario as it is written: the file laid over those that it includes.
class ScenarioFile {
 public:
  /// Throws an InputError if a file cannot be read, is not TOML, has another `format` or includes itself.
  explicit ScenarioFile(const std::string& path);
  /// The same for a scenario held in memory, as if it were saved at `path`.
  ScenarioFile(std::string path, std::string_view text);

  const std::string& path() const { return path_; }
  /// The files that were read: the scenario's own and those that it includes.
  const std::vector<std::string>& sources() const { return sources_; }

  /// A hash of what is written, apart from `[parameters]`, `[study]`, `[solve]`, `run.until` and `run.seed`.
  std::uint64_t fingerprint() const;

  /// The settings of one design point: the chosen variants and then the overrides are laid over the file,
  /// and each "$name" is replaced. Of two overrides of one name the later wins. Adds the problems on the way,
  /// and throws them all where the scenario's very structure is in doubt.
  Setting resolve(std::span<const Override> overrides, Problems& problems) const;

  /// What is allowed but is most likely a slip that changes the results without a word: a parameter that is
  /// varied but never used, a link that is written twice, or `links` below a table's header.
  std::vector<Problem> warnings(std::span<const Override> overrides) const;

  /// The file for one design point, which resolves without `[study]` and costs the same however many points
  /// that lists. It takes no override of `study.factors` or `study.points`.
  ScenarioFile for_one_point() const;

  /// If set, adds models of the calling program's own for the scenario to name, and notes their source files.
  std::function<void(Registry&, InputFiles&)> add_models;

 private:
  Setting load(const std::string& path, std::string_view text, std::vector<std::string>& chain);

  std::string path_;
  std::vector<std::string> sources_;
  std::shared_ptr<const Setting> root_;
  bool one_point_ = false;
};

}  // namespace simweft
