// The torpedo's motion as an FMU of FMI 3 for model exchange. It stands for one that another tool exports.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace {

enum Status { ok = 0, error = 3 };
/// The value references of modelDescription.xml. The states come first, then their rates.
enum Variable { ahead, left, turned, ahead_rate, left_rate, turned_rate, speed, turn_rate, now, variables };
constexpr std::size_t states = 3;

using Body = std::array<double, variables>;

const Body& with_rates(Body& body) {
  body[ahead_rate] = body[speed] * std::cos(body[turned]);
  body[left_rate] = body[speed] * std::sin(body[turned]);
  body[turned_rate] = body[turn_rate];
  return body;
}

Status copy_states(const double* from, std::size_t count, double* to) {
  if (count != states) return error;
  std::copy_n(from, count, to);
  return ok;
}

template <class Target>
Status put(Target* target, const Target& value) {
  *target = value;
  return ok;
}

}  // namespace

extern "C" {

const char* fmi3GetVersion() { return "3.0"; }
Body* fmi3InstantiateModelExchange() { return new Body{}; }
void* fmi3InstantiateCoSimulation() { return nullptr; }
void* fmi3InstantiateScheduledExecution() { return nullptr; }
void fmi3FreeInstance(Body* body) { delete body; }
Status fmi3Reset(Body* body) { return put(body, {}); }

Status fmi3GetFloat64(Body* body, const std::uint32_t* references, std::size_t count, double* values) {
  for (std::size_t i = 0; i < count; ++i) {
    if (references[i] >= variables) return error;
    values[i] = with_rates(*body)[references[i]];
  }
  return ok;
}
Status fmi3SetFloat64(Body* body, const std::uint32_t* references, std::size_t count, const double* values) {
  for (std::size_t i = 0; i < count; ++i) {
    if (references[i] >= variables) return error;
    (*body)[references[i]] = values[i];
  }
  return ok;
}

Status fmi3SetTime(Body* body, double time) { return put(&(*body)[now], time); }
Status fmi3GetNumberOfContinuousStates(Body*, std::size_t* count) { return put(count, states); }
Status fmi3GetNumberOfEventIndicators(Body*, std::size_t* count) { return put(count, {}); }
Status fmi3SetContinuousStates(Body* body, const double* x, std::size_t n) {
  return copy_states(x, n, body->data());
}
Status fmi3GetContinuousStates(Body* body, double* x, std::size_t n) {
  return copy_states(body->data(), n, x);
}
Status fmi3GetContinuousStateDerivatives(Body* body, double* rates, std::size_t n) {
  return copy_states(&with_rates(*body)[ahead_rate], n, rates);
}
Status fmi3GetNominalsOfContinuousStates(Body*, double* nominals, std::size_t n) {
  return copy_states(std::array{1.0, 1.0, 1.0}.data(), n, nominals);
}
Status fmi3UpdateDiscreteStates(Body*, bool* again, bool* ends, bool* new_nominals, bool* new_states,
                                bool* has_next_event) {
  *again = *ends = *new_nominals = *new_states = *has_next_event = false;
  return ok;
}
Status fmi3CompletedIntegratorStep(Body*, bool, bool* needs_event, bool* ends) {
  *needs_event = *ends = false;
  return ok;
}

Status fmi3GetFMUState(Body* body, Body** saved) {
  if (*saved == nullptr) *saved = new Body;
  return put(*saved, *body);
}
Status fmi3SetFMUState(Body* body, Body* saved) { return put(body, *saved); }
Status fmi3FreeFMUState(Body*, Body** saved) {
  delete *saved;
  return put(saved, {});
}
Status fmi3SerializedFMUStateSize(Body*, Body*, std::size_t* size) { return put(size, sizeof(Body)); }
Status fmi3SerializeFMUState(Body*, Body* saved, char* bytes, std::size_t size) {
  if (size < sizeof(Body)) return error;
  std::memcpy(bytes, saved, sizeof(Body));
  return ok;
}
Status fmi3DeserializeFMUState(Body*, const char* bytes, std::size_t size, Body** saved) {
  if (size != sizeof(Body)) return error;
  Body body;
  std::memcpy(&body, bytes, size);
  return fmi3GetFMUState(&body, saved);
}

// An FMU exports every function of the standard. These have nothing to do, or do not apply to this one.
// clang-format off
#define IDLE(name) Status fmi3##name() { return ok; }
#define REFUSE(name) Status fmi3##name() { return error; }
#define ABSENT(type) REFUSE(Get##type) REFUSE(Set##type)
IDLE(SetDebugLogging) IDLE(EnterInitializationMode) IDLE(ExitInitializationMode) IDLE(EnterEventMode)
IDLE(EnterContinuousTimeMode) IDLE(GetEventIndicators) IDLE(Terminate)
ABSENT(Float32) ABSENT(Int8) ABSENT(UInt8) ABSENT(Int16) ABSENT(UInt16) ABSENT(Int32) ABSENT(UInt32)
ABSENT(Int64) ABSENT(UInt64) ABSENT(Boolean) ABSENT(String) ABSENT(Binary) ABSENT(Clock)
ABSENT(IntervalDecimal) ABSENT(IntervalFraction) ABSENT(ShiftDecimal) ABSENT(ShiftFraction)
REFUSE(GetNumberOfVariableDependencies) REFUSE(GetVariableDependencies) REFUSE(GetDirectionalDerivative)
REFUSE(GetAdjointDerivative) REFUSE(EnterConfigurationMode) REFUSE(ExitConfigurationMode)
REFUSE(EvaluateDiscreteStates) REFUSE(EnterStepMode) REFUSE(GetOutputDerivatives) REFUSE(DoStep)
REFUSE(ActivateModelPartition)
// clang-format on
}
