#include "instance.hpp"

#include <fmt/format.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace simweft::fmu {
namespace {

/// FMI 2 takes a URI, and FMI 3 a path with a closing slash.
std::string resources_of(const Plan& plan) {
  const std::string path = plan.choices.folder + "/resources";
  if (plan.description.version == 3) return path + "/";
  std::string uri = "file://";
  for (const unsigned char c : path) {
    const bool plain = c < 128 && (std::isalnum(c) != 0 ||
                                   std::string_view("/-._~").find(static_cast<char>(c)) != path.npos);
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

std::string with_causes(const std::string& message, const std::vector<std::string>& causes) {
  return causes.empty() ? message : fmt::format("{}: {}", message, fmt::join(causes, "; "));
}

/// Frees a state that the FMU made, unless the FMU has failed fatally in the meantime.
struct HeldState {
  ~HeldState() {
    if (state != nullptr && handle != nullptr && binary.free_state.address != nullptr) {
      binary.free_state.address(handle, &state);
    }
  }

  const Binary& binary;
  void* const& handle;
  void* state = nullptr;
};

}  // namespace

Instance::Instance(const Plan& plan, const Binary& binary, Monitor& monitor, std::string name)
    : plan_(plan),
      binary_(binary),
      monitor_(monitor),
      name_(std::move(name)),
      is_fmi2_(plan.description.version == 2),
      callbacks_{hear2, std::calloc, std::free, nullptr, this},
      resources_(resources_of(plan)),
      handle_(instantiate()) {
  if (handle_ != nullptr) return;
  const bool optional_events = plan.may_stop_early() && !plan.choices.model_exchange;
  throw Error(with_causes("the FMU could not be instantiated", complaints_),
              optional_events ? "if it lacks the event mode that it declares, set `events = false`" : "");
}

Instance::~Instance() {
  if (handle_ != nullptr) binary_.free_instance.address(handle_);
}

void* Instance::instantiate() {
  const char* token = plan_.description.token.c_str();
  const bool logging = plan_.choices.logging;
  const bool steps = plan_.interface() == Interface::co_simulation;
  if (is_fmi2_)
    return binary_.instantiate2.address(name_.c_str(), steps, token, resources_.c_str(), &callbacks_, false,
                                        logging);
  std::error_code ignored;
  const char* resources = std::filesystem::exists(resources_, ignored) ? resources_.c_str() : nullptr;
  if (!steps)
    return binary_.instantiate_model_exchange3.address(name_.c_str(), token, resources, false, logging, this,
                                                       hear3);
  return binary_.instantiate_co_simulation3.address(name_.c_str(), token, resources, false, logging,
                                                    plan_.uses_events(), plan_.may_stop_early(), nullptr, 0,
                                                    this, hear3, nullptr);
}

void Instance::hear2(void* self, const char*, Status status, const char* category, const char* format, ...) {
  if (format == nullptr) return;
  std::array<char, 8192> message{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message.data(), message.size(), format, arguments);
  va_end(arguments);
  hear3(self, status, category, message.data());
}

void Instance::hear3(void* self, Status status, const char*, const char* message) {
  if (self == nullptr || message == nullptr) return;
  auto& instance = *static_cast<Instance*>(self);
  if (status >= Status::discard) {
    instance.complaints_.emplace_back(message);
  } else {
    instance.log(message);
  }
}

void Instance::review(Status status, const std::string& function) {
  if (status > Status::discard) fail(status, function);
  if (status == Status::discard) return;
  for (const std::string& complaint : std::exchange(complaints_, {})) log(complaint);
}

void Instance::fail(Status status, const std::string& function) {
  if (status == Status::fatal) handle_ = nullptr;
  const char* outcome = status == Status::discard ? "could not do its work"
                        : status == Status::fatal ? "failed fatally"
                                                  : "returned an error";
  const bool silent = complaints_.empty() && !plan_.choices.logging;
  throw Error(with_causes(fmt::format("{} {}", function, outcome), std::exchange(complaints_, {})),
              silent ? "with `logging = true` the FMU may say why" : "");
}

void Instance::refuse_missing(const std::string& function) {
  throw Error("the FMU's binary lacks the function " + function);
}

void Instance::initialize() {
  // No stop time is given, because a finished run may be carried on.
  const std::optional<double> tolerance = plan_.tolerance();
  if (is_fmi2_) {
    call(binary_.set_up_experiment2, tolerance.has_value(), tolerance.value_or(0), 0, false, 0);
    call(binary_.enter_initialization2);
  } else {
    call(binary_.enter_initialization3, tolerance.has_value(), tolerance.value_or(0), 0, false, 0);
  }
  // FMI 2 lets inputs be set only from here on.
  for (const auto& [position, value] : plan_.choices.starts) {
    const Variable& variable = plan_.description.variables[position];
    if (variable.causality == "input") set(plan_.slot_of(variable), value);
  }
  call(binary_.exit_initialization);
}

Stop Instance::do_step(double from, double length) {
  Stop stop{from + length};
  if (!is_fmi2_) {
    call(binary_.do_step3, from, length, true, &stop.event, &stop.terminate, &stop.early, &stop.time);
  } else if (attempt(binary_.do_step2, from, length, true) == Status::discard) {
    constexpr int terminated = 3;
    Flag wish = 0;
    const auto ask = binary_.get_boolean_status2.address;
    const std::vector<std::string> causes = complaints_;
    stop.terminate = ask != nullptr && ask(handle_, terminated, &wish) == Status::ok && wish != 0;
    complaints_ = causes;
    if (!stop.terminate) fail(Status::discard, binary_.do_step2.name);
  }
  return stop;
}

Update Instance::update() {
  if (is_fmi2_) {
    EventInfo2 info{};
    call(binary_.update2, &info);
    return {info.again != 0, info.terminate != 0,
            info.has_next_time != 0 ? std::optional(info.next_time) : std::nullopt};
  }
  Update update;
  bool changed = false;
  bool has_next_time = false;
  double next_time = 0;
  call(binary_.update3, &update.again, &update.terminate, &changed, &changed, &has_next_time, &next_time);
  if (has_next_time) update.next_time = next_time;
  return update;
}

Stop Instance::complete_step(double time) {
  Stop stop{time};
  if (is_fmi2_) {
    Flag event = 0;
    Flag terminate = 0;
    call(binary_.complete_step2, true, &event, &terminate);
    stop.event = event != 0;
    stop.terminate = terminate != 0;
  } else {
    call(binary_.complete_step3, true, &stop.event, &stop.terminate);
  }
  return stop;
}

std::string Instance::serialize() {
  HeldState held{binary_, handle_};
  call(binary_.get_state, &held.state);
  std::size_t size = 0;
  call(binary_.serialized_size, held.state, &size);
  std::string bytes(size, '\0');
  call(binary_.serialize, held.state, bytes.data(), size);
  return bytes;
}

void Instance::deserialize(const std::string& bytes) {
  HeldState held{binary_, handle_};
  call(binary_.deserialize, bytes.data(), bytes.size(), &held.state);
  call(binary_.set_state, held.state);
}

}  // namespace simweft::fmu
