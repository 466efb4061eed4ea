#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>

#include "description.hpp"

namespace simweft::fmu {

/// What most functions of an FMU return. FMI 2 and FMI 3 agree on the numbers.
enum class Status : int { ok, warning, discard, error, fatal };

/// A function of the C interface. The address is null if the binary lacks it.
template <class Signature>
struct Function {
  Signature* address = nullptr;
  std::string name;
};

/// One that takes an instance first, and returns a status.
template <class... Arguments>
using Method = Function<Status(void*, Arguments...)>;

/// fmi2Boolean.
using Flag = int;

struct Callbacks2 {
  void (*log)(void* environment, const char* instance, Status, const char* category, const char* format, ...);
  void* (*allocate)(std::size_t count, std::size_t size);
  void (*free)(void*);
  void (*step_finished)(void* environment, Status);
  void* environment;
};

struct EventInfo2 {
  Flag again;
  Flag terminate;
  Flag nominals_changed;
  Flag states_changed;
  Flag has_next_time;
  double next_time;
};

using Log3 = void(void* environment, Status, const char* category, const char* message);

/// Where in an archive the binary for this platform lies.
std::string binary_path(int version, const std::string& identifier);

/// An FMU's loaded code. A name that ends in 2 or 3 is of that version of FMI alone.
class Binary {
 public:
  /// Throws an Error if it cannot be loaded, or lacks the functions that `interface` cannot do without.
  Binary(const std::string& path, int version, Interface interface);

  Function<void*(const char* name, int co_simulation, const char* token, const char* resources,
                 const Callbacks2*, Flag visible, Flag logging)>
      instantiate2;
  Function<void*(const char* name, const char* token, const char* resources, bool visible, bool logging,
                 void* environment, Log3*)>
      instantiate_model_exchange3;
  Function<void*(const char* name, const char* token, const char* resources, bool visible, bool logging,
                 bool event_mode, bool early_return, const std::uint32_t* intermediates, std::size_t count,
                 void* environment, Log3*, void (*intermediate_update)())>
      instantiate_co_simulation3;
  Function<void(void*)> free_instance;

  Method<> enter_configuration3, exit_configuration3;
  Method<Flag, double, double, Flag, double> set_up_experiment2;
  Method<> enter_initialization2;
  Method<bool, double, double, bool, double> enter_initialization3;
  Method<> exit_initialization, terminate;

  /// By Scalar. Their parameters depend on the type and the version.
  std::array<Method<>, scalar_names.size()> get, set;

  Method<double, double, Flag> do_step2;
  Method<int, Flag*> get_boolean_status2;
  Method<double, double, bool, bool*, bool*, bool*, double*> do_step3;

  Method<> enter_event_mode, enter_step_mode3, enter_continuous_mode;
  Method<EventInfo2*> update2;
  Method<bool*, bool*, bool*, bool*, bool*, double*> update3;

  Method<double> set_time;
  Method<const double*, std::size_t> set_states;
  Method<double*, std::size_t> get_states, get_nominals, get_derivatives, get_indicators;
  Method<std::size_t*> count_states3, count_indicators3;
  Method<Flag, Flag*, Flag*> complete_step2;
  Method<bool, bool*, bool*> complete_step3;

  Method<void**> get_state, free_state;
  Method<void*> set_state;
  Method<void*, std::size_t*> serialized_size;
  Method<void*, char*, std::size_t> serialize;
  Method<const char*, std::size_t, void**> deserialize;

 private:
  template <class Signature>
  void bind(Function<Signature>& function, std::string_view name);
  void bind_shared();
  void bind_fmi2();
  void bind_fmi3();

  int version_;
  std::unique_ptr<void, int (*)(void*)> library_;
};

}  // namespace simweft::fmu
