#include "binary.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/utsname.h>

#include "simweft/core/error.hpp"

namespace simweft::fmu {
namespace {

void* open_library(const std::string& path) {
  void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  // Many FMUs bring their own SUNDIALS, whose calls must not end up in ours. Binding deeply prevents that,
  // but is kept to them because it breaks C++ streams.
  void* solver = library == nullptr ? nullptr : ::dlsym(library, "N_VNew_Serial");
  if (solver != nullptr && solver != ::dlsym(RTLD_DEFAULT, "N_VNew_Serial")) {
    ::dlclose(library);
    library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  }
  if (library == nullptr) throw Error(fmt::format("cannot load the FMU's binary: {}", ::dlerror()));
  return library;
}

template <class... Signatures>
void require(const Function<Signatures>&... functions) {
  for (const std::string* missing : {functions.address == nullptr ? &functions.name : nullptr...}) {
    if (missing != nullptr) throw Error("the FMU's binary lacks the function " + *missing);
  }
}

}  // namespace

std::string binary_path(int version, const std::string& identifier) {
  utsname system{};
  ::uname(&system);
  const std::string platform = version == 2 ? "linux64" : fmt::format("{}-linux", system.machine);
  return fmt::format("binaries/{}/{}.so", platform, identifier);
}

Binary::Binary(const std::string& path, int version, Interface interface)
    : version_(version), library_(open_library(path), ::dlclose) {
  bind_shared();
  const bool steps = interface == Interface::co_simulation;
  if (version == 2) {
    bind_fmi2();
    require(instantiate2);
    if (steps) require(do_step2);
  } else {
    bind_fmi3();
    steps ? require(instantiate_co_simulation3, do_step3) : require(instantiate_model_exchange3);
  }
  require(free_instance, exit_initialization);
  if (!steps) require(set_time, get_derivatives);
}

template <class Signature>
void Binary::bind(Function<Signature>& function, std::string_view name) {
  function.name = fmt::format("fmi{}{}", version_, name);
  function.address = reinterpret_cast<Signature*>(::dlsym(library_.get(), function.name.c_str()));
}

void Binary::bind_shared() {
  bind(free_instance, "FreeInstance");
  bind(exit_initialization, "ExitInitializationMode");
  bind(terminate, "Terminate");
  bind(enter_event_mode, "EnterEventMode");
  bind(enter_continuous_mode, "EnterContinuousTimeMode");
  bind(set_time, "SetTime");
  bind(set_states, "SetContinuousStates");
  bind(get_states, "GetContinuousStates");
  bind(get_nominals, "GetNominalsOfContinuousStates");
  bind(get_indicators, "GetEventIndicators");
  for (std::size_t scalar = 0; scalar < scalar_names.size(); ++scalar) {
    std::string_view type = scalar_names[scalar];
    if (type == "Enumeration") type = version_ == 2 ? "Int32" : "Int64";
    if (version_ == 2) type = type == "Float64" ? "Real" : type == "Int32" ? "Integer" : type;
    bind(get[scalar], fmt::format("Get{}", type));
    bind(set[scalar], fmt::format("Set{}", type));
  }
  const std::string_view state = version_ == 2 ? "FMUstate" : "FMUState";
  bind(get_state, fmt::format("Get{}", state));
  bind(set_state, fmt::format("Set{}", state));
  bind(free_state, fmt::format("Free{}", state));
  bind(serialized_size, fmt::format("Serialized{}Size", state));
  bind(serialize, fmt::format("Serialize{}", state));
}

void Binary::bind_fmi2() {
  bind(instantiate2, "Instantiate");
  bind(set_up_experiment2, "SetupExperiment");
  bind(enter_initialization2, "EnterInitializationMode");
  bind(do_step2, "DoStep");
  bind(get_boolean_status2, "GetBooleanStatus");
  bind(update2, "NewDiscreteStates");
  bind(get_derivatives, "GetDerivatives");
  bind(complete_step2, "CompletedIntegratorStep");
  bind(deserialize, "DeSerializeFMUstate");
}

void Binary::bind_fmi3() {
  bind(instantiate_model_exchange3, "InstantiateModelExchange");
  bind(instantiate_co_simulation3, "InstantiateCoSimulation");
  bind(enter_configuration3, "EnterConfigurationMode");
  bind(exit_configuration3, "ExitConfigurationMode");
  bind(enter_initialization3, "EnterInitializationMode");
  bind(do_step3, "DoStep");
  bind(enter_step_mode3, "EnterStepMode");
  bind(update3, "UpdateDiscreteStates");
  bind(get_derivatives, "GetContinuousStateDerivatives");
  bind(count_states3, "GetNumberOfContinuousStates");
  bind(count_indicators3, "GetNumberOfEventIndicators");
  bind(complete_step3, "CompletedIntegratorStep");
  bind(deserialize, "DeserializeFMUState");
}

}  // namespace simweft::fmu
