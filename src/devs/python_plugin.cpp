#include "simweft/devs/python_plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <sstream>

#include "simweft/core/error.hpp"
#include "simweft/core/version.hpp"

namespace simweft {
namespace {

std::atomic<void (*)(const std::string&, Registry&)> python_loader = nullptr;

constexpr const char* python_as_process =
    "run the scenario from Python with simweft.load(), or serve the class as a `process` simulator";

struct Interpreter {
  std::string program;
  std::string library;
};

Interpreter find_interpreter() {
  // -P keeps the current folder's files from standing in for modules.
  constexpr const char* question = R"sh("${SIMWEFT_PYTHON:-python3}" -P -c '
import importlib.metadata, sys, sysconfig
print(importlib.metadata.version("simweft"), sys.executable, sep="\n")
print(*sysconfig.get_config_vars("LIBDIR", "INSTSONAME"), sep="/")' 2>/dev/null </dev/null)sh";
  std::string text;
  if (std::FILE* pipe = ::popen(question, "re")) {  // NOLINT(cert-env33-c)
    for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) text += static_cast<char>(c);
    ::pclose(pipe);
  }
  std::istringstream lines(text);
  std::string package_version;
  Interpreter found;
  for (std::string* line : {&package_version, &found.program, &found.library}) std::getline(lines, *line);
  if (package_version == version) return found;
  throw Error(fmt::format("a Python plug-in needs the Python package simweft {}{}", version,
                          package_version.empty() ? "" : ", not " + package_version),
              "run `pip install .` in Simweft's checkout, or set SIMWEFT_PYTHON to a Python that has it");
}

/// Uses only the stable ABI, so it suits every version of Python. The interpreter stays until the process
/// ends.
void start_interpreter() {
  const auto [program, path] = find_interpreter();
  void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr)
    throw Error(fmt::format("cannot load the library of {}: {}", program, ::dlerror()), python_as_process);
  const auto call = [&]<class Result, class... Arguments>(Result, const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(library, name))(arguments...);
  };
  const auto call_void = [&]<class Argument>(const char* name, Argument argument) {
    reinterpret_cast<void (*)(Argument)>(::dlsym(library, name))(argument);
  };
  call_void("Py_SetProgramName", call(L"", "Py_DecodeLocale", program.c_str(), nullptr));
  call_void("Py_InitializeEx", 0);
  // Standard output is for results.
  call(0, "PyRun_SimpleString", "import sys; sys.stdout = sys.stderr; import simweft._core");
  call(static_cast<void*>(nullptr), "PyEval_SaveThread");
}

}  // namespace

void set_python_loader(void (*loader)(const std::string&, Registry&)) { python_loader = loader; }

void load_python_plugin(const std::string& path, Registry& registry) {
  if (python_loader == nullptr) {
    static std::mutex starting;
    static bool started = false;
    const std::lock_guard lock(starting);
    if (!started) start_interpreter();
    started = true;
    if (python_loader == nullptr) throw Error("cannot import the Python package simweft", python_as_process);
  }
  python_loader.load()(path, registry);
}

}  // namespace simweft
