#pragma once

#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "binary.hpp"
#include "plan.hpp"
#include "simweft/bus/monitor.hpp"

namespace simweft::fmu {

/// Where a stretch of time ended, and why.
struct Stop {
  /// The FMU's own time, in seconds.
  double time = 0;
  /// Whether that is short of the time that was asked for.
  bool early = false;
  bool event = false;
  bool terminate = false;
  SIMWEFT_FIELDS(time, early, event, terminate)
};

/// The outcome of one round of an event.
struct Update {
  bool again = false;
  bool terminate = false;
  std::optional<double> next_time;
};

/// One instance of an FMU, with the differences between FMI 2 and FMI 3 ironed out. A call that the FMU fails
/// throws an Error with the FMU's own message; its other messages go to the monitor.
class Instance {
 public:
  /// The plan, the binary and the monitor must outlive it.
  Instance(const Plan& plan, const Binary& binary, Monitor& monitor, std::string name);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  const Binary& functions() const { return binary_; }
  void log(std::string_view line) { monitor_.log(name_, line); }
  /// Throws if the run is to stop.
  void poll() { monitor_.poll(); }

  /// Calls a function that both versions share, and returns ok, warning or discard.
  template <class... Arguments>
  Status attempt(const Method<Arguments...>& method, std::type_identity_t<Arguments>... arguments) {
    return invoke<Arguments...>(method, arguments...);
  }
  /// The same, but a discard is an Error too.
  template <class... Arguments>
  void call(const Method<Arguments...>& method, std::type_identity_t<Arguments>... arguments) {
    insist(attempt(method, arguments...), method.name);
  }

  /// Throws the Error for a call that returned `status`.
  [[noreturn]] void fail(Status status, const std::string& function);

  /// Leads from the start values to event mode, if the plan uses events, and otherwise to step mode.
  void initialize();
  /// `elements` are those of all the variables, which have one type.
  void get(Scalar scalar, std::span<const std::uint32_t> references, std::span<Value> elements);
  void set(const Slot& slot, const Value& value);

  Stop do_step(double from, double length);
  Update update();
  /// Tells the FMU that the solver has accepted the present state.
  Stop complete_step(double time);

  std::string serialize();
  void deserialize(const std::string& bytes);

 private:
  template <class... Arguments, class Signature>
  Status invoke(const Function<Signature>& function, Arguments... arguments) {
    if (function.address == nullptr) refuse_missing(function.name);
    const auto address =
        reinterpret_cast<Status (*)(void*, Arguments...)>(reinterpret_cast<void (*)()>(function.address));
    const Status status = address(handle_, arguments...);
    if (status != Status::ok || !complaints_.empty()) [[unlikely]]
      review(status, function.name);
    return status;
  }
  void insist(Status status, const std::string& function) {
    if (status == Status::discard) fail(status, function);
  }
  void review(Status status, const std::string& function);
  [[noreturn]] static void refuse_missing(const std::string& function);

  void* instantiate();
  static void hear2(void* self, const char*, Status status, const char* category, const char* format, ...);
  static void hear3(void* self, Status status, const char* category, const char* message);

  template <class Element>
  void transfer(const Method<>& method, std::span<const std::uint32_t> references, Element* elements,
                std::size_t count);
  template <class Work>
  void with_element_type(Scalar scalar, Work work) const;
  template <class Element>
  Element* buffer(std::size_t count);

  const Plan& plan_;
  const Binary& binary_;
  Monitor& monitor_;
  const std::string name_;
  const bool is_fmi2_;
  /// An FMU may keep pointers to these.
  const Callbacks2 callbacks_;
  const std::string resources_;
  /// What the FMU has said about the failure of the present call.
  std::vector<std::string> complaints_;
  std::vector<std::uint64_t> buffer_;
  std::vector<Value> elements_;
  /// Null after a fatal error, which forbids every further call.
  void* handle_ = nullptr;
};

}  // namespace simweft::fmu
