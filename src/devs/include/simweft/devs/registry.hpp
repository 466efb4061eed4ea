#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "simweft/core/version.hpp"
#include "simweft/devs/model.hpp"

namespace simweft {

/// The parameters of a struct with SIMWEFT_FIELDS, as a scenario sees them.
struct Parameters {
  /// A record, and its default value.
  Type type;
  Value defaults;

  template <class M>
  static Parameters of() {
    static_assert(Encodable<M>,
                  "list the parameters with SIMWEFT_FIELDS; each needs a type that has a Codec");
    return {type_of<M>(), to_value(M{})};
  }

  /// A model with the fields that the record `given` names, and defaults for the rest. Throws what its
  /// `validate` throws.
  template <class M>
  static M bind(const Value& given) {
    M model = from_value<M>(given);
    detail::validate(model);
    return model;
  }
};

/// Lines for `describe`: each parameter with its type and default, and each port with its type.
std::string describe(const Parameters& parameters);
std::string describe(const Ports& ports);

/// The models that a scenario can name.
class Registry {
 public:
  /// One of any sort. A kind of simulator casts it to the sort that it runs.
  class Entry {
   public:
    virtual ~Entry() = default;
    /// Its parameters and ports, in lines of text.
    virtual std::string describe() const = 0;
  };

  /// An atomic or coupled model that is written in C++.
  struct Model : Entry {
    Parameters parameters;
    /// Takes a record of some of the parameters.
    Prototype (*make)(const Value& given) = nullptr;
    const detail::ModelType* type = nullptr;

    std::string describe() const override;
  };

  /// `name` is like "water.Reservoir", and `summary` one sentence. Throws an Error if the name is taken.
  template <class M>
  void add(const std::string& name, std::string summary = {}) {
    auto model = std::make_shared<Model>();
    model->parameters = Parameters::of<M>();
    model->make = [](const Value& given) { return Prototype(Parameters::bind<M>(given)); };
    model->type = &detail::model_type<M>();
    add(name, std::move(summary), std::move(model));
  }
  void add(const std::string& name, std::string summary, std::shared_ptr<const Entry> entry);

  /// Adds the models of a shared library that uses SIMWEFT_PLUGIN. It stays loaded until the process ends.
  /// Throws an Error if it cannot be loaded or was built for another version.
  void load_plugin(const std::string& path);

  /// In byte order.
  std::vector<std::string> names() const;
  /// These throw an Error, with the nearest name as its hint, for a name that is not there.
  const Entry& at(std::string_view name) const { return *find(name).entry; }
  const std::string& summary(std::string_view name) const { return find(name).summary; }
  std::string describe(std::string_view name) const;

 private:
  struct Registered {
    std::string summary;
    std::shared_ptr<const Entry> entry;
  };
  const Registered& find(std::string_view name) const;

  std::map<std::string, Registered, std::less<>> entries_;
};

}  // namespace simweft

/// Makes a shared library a plug-in: `SIMWEFT_PLUGIN(registry) { registry.add<Pump>("my.Pump"); }`
/// The entry function returns the version that it was built for, and registers nothing for a host of another.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIMWEFT_PLUGIN(registry)                                                                       \
  static void simweft_add_models(::simweft::Registry& registry);                                       \
  extern "C" [[gnu::visibility("default")]] const char* simweft_plugin(const char* host, void* into) { \
    static constexpr std::string_view built_for = ::simweft::version;                                  \
    if (built_for == host) simweft_add_models(*static_cast<::simweft::Registry*>(into));               \
    return built_for.data();                                                                           \
  }                                                                                                    \
  static void simweft_add_models(::simweft::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses)
