#pragma once

#include <nanobind/nanobind.h>

#include <memory>
#include <string>

#include "simweft/core/error.hpp"
#include "simweft/core/random.hpp"
#include "simweft/core/settings.hpp"

namespace simweft {
class Registry;
}

/// What the parts of the extension share. All but Gil, in_python() and Held need the GIL.
namespace simweft::python {

namespace nb = nanobind;

/// Holds the GIL, on any thread.
class Gil {
 public:
  Gil();
  Gil(const Gil&) = delete;
  Gil& operator=(const Gil&) = delete;
  ~Gil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

/// Raises KeyboardInterrupt in the Python code that `thread` or any of the library's threads is running.
void interrupt_hooks(unsigned long thread);

/// Throws a Python exception as an Error with its traceback, as a ParameterError, or as Interrupted.
[[noreturn]] void throw_as_error(const nb::python_error& error);

/// Calls `work` with the GIL.
template <class Work>
auto in_python(Work work) {
  const Gil gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    throw_as_error(error);
  }
}

/// An object that may be copied and dropped without the GIL.
using Held = std::shared_ptr<const nb::object>;
Held hold(nb::object object);

/// Bytes that are not UTF-8 pass both ways unharmed, as in a file's name.
nb::object to_str(std::string_view text);
std::string from_str(nb::handle text);

/// Durations become seconds, enumerations their names, and records and variants dicts.
nb::object to_python(const Value& value);
Value from_python(nb::handle object, int depth = 0);
/// Throws an Error about the `what` called `name` unless the object fits the type.
Value from_python(nb::handle object, const Type& type, std::string_view what, std::string_view name);

/// As if it had been given on the command line, by `origin`.
Setting given_setting(const Value& value, const std::string& origin);
/// The type whose declaration is the attribute `name` of a class's description.
Type declared(nb::handle description, const char* name);

/// simweft.Random: a model's or component's stream, while a hook that may draw on it runs.
struct Stream {
  Random* random = nullptr;

  Random& get() const;
};

/// `classes` is a list of names, each with the description of a Model or a Component.
void add_classes(nb::handle classes, Registry& registry);
void add_model(const std::string& name, nb::handle description, Registry& registry);
void add_component(const std::string& name, nb::handle description, Registry& registry);

void bind_models(nb::module_& module);
void bind_components(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_server(nb::module_& module);

}  // namespace simweft::python
