#pragma once

#include <string>

namespace simweft {

class Registry;

/// Adds the models that a Python file defines. In a process without the Python package, it first starts the
/// interpreter that SIMWEFT_PYTHON names, or else `python3`, and imports the package. Throws an Error if it
/// cannot.
void load_python_plugin(const std::string& path, Registry& registry);

/// The Python package calls this when it is imported. A process has one interpreter, and so one loader.
void set_python_loader(void (*loader)(const std::string& path, Registry& registry));

}  // namespace simweft
