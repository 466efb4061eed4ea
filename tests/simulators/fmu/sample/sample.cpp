// An FMU for tests, with both interfaces of FMI 2 and FMI 3: a bouncing ball, a counter of seconds, an echo
// of each type, and trouble on request. It refuses every call that the standard forbids in its present mode.

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>

namespace {

using Reference = std::uint32_t;
using Log2 = void(void*, const char*, int, const char*, const char*, ...);
using Log3 = void(void*, int, const char*, const char*);

enum Status { ok = 0, discard = 2, error = 3 };
enum Mode { instantiated = 1, configuring = 2, initializing = 4, event = 8, moving = 16, terminated = 32 };
enum Variable {
  h,
  v,
  acceleration,
  g,
  lift,
  trouble_from,
  trouble,
  counter,
  greeting,
  rows,
  first_echo,
  matrix = 30
};
enum Trouble { fail = 1, crash, endless, terminate, dull };

struct State {
  Mode mode = instantiated;
  double time = 0;
  std::array<double, first_echo> number{1, 0, 0, 9.81, 0, 1e9, fail, 0, 0, 1};
  /// The reference of an echo is that of its input, plus 100.
  std::array<std::array<char, 64>, matrix + 1> echo{};
  std::size_t binary_size = 0;
  bool set_since_step = false;
  /// Of the two latest completed steps or the latest event. Time may not go back past the first.
  std::array<double, 2> completed{};
};

struct Sample : State {
  bool exchange = false;
  bool event_mode = false;
  bool early_return = false;
  std::string text;
  Log2* log2 = nullptr;
  Log3* log3 = nullptr;
  void* environment = nullptr;

  Status refuse(const char* why) {
    log2 != nullptr ? log2(environment, "", error, "", "%s", why) : log3(environment, error, "", why);
    mode = terminated;
    return error;
  }
  Status allow(int modes) { return (mode & modes) != 0 ? ok : refuse("a call in the wrong mode"); }
  Status move(int from, Mode to) {
    if (allow(from) != ok) return error;
    mode = to;
    completed = {time, time};
    set_since_step = false;
    return ok;
  }
  bool suffers(Trouble kind) const { return number[trouble] == int{kind} && time >= number[trouble_from]; }
  Status check_health() {
    if (suffers(crash)) std::raise(SIGKILL);
    return suffers(fail) ? refuse("the ball has burst") : ok;
  }
  double pull() const { return number[lift] - number[g]; }

  void update() {
    if (number[h] <= 0 && number[v] < 0 && suffers(dull)) {
      number[v] *= -0.001;
    } else if (number[h] <= 0 && number[v] < 0) {
      number[h] = 1e-300;
      number[v] *= -0.7;
    }
    number[counter] = std::floor(time);
  }

  /// The exact flight, with a stop at an impact if `stops`. Returns whether it stopped.
  bool fly(double end, bool stops) {
    while (time < end) {
      const double speed = std::sqrt(number[v] * number[v] - 2 * pull() * number[h]);
      const double impact = pull() < 0 ? (number[v] + speed) / -pull() : HUGE_VAL;
      const double span = std::min(impact, end - time);
      number[h] = span == impact ? 0 : number[h] + (number[v] + pull() * span / 2) * span;
      number[v] += pull() * span;
      time = span == impact ? time + span : end;
      if (span == impact && stops) return true;
      if (!event_mode) update();
    }
    return false;
  }

  Status step(double from, double length, bool& stopped) {
    if (allow(moving) != ok || check_health() != ok) return error;
    if (length <= 0 || std::abs(from - time) > 1e-12 * from) return refuse("the steps do not join");
    set_since_step = false;
    stopped = fly(from + length, early_return);
    return ok;
  }

  template <class Element>
  Status get(const Reference* references, std::size_t count, Element* values) {
    if (mode == moving && set_since_step) return refuse("a get after a set, with no step between");
    number[acceleration] = pull();
    for (; count-- > 0; ++references) {
      const Reference at = *references % 100;
      const auto size = at == matrix ? static_cast<std::size_t>(2 * number[rows]) : 1;
      if (at < first_echo) {
        *values = static_cast<Element>(number[at]);
      } else {
        std::memcpy(values, echo[at].data(), size * sizeof(Element));
      }
      values += size;
    }
    return ok;
  }

  Status allow_set(Reference at) {
    set_since_step = !exchange;
    if (at == rows) return allow(configuring);
    if (at != lift && at < first_echo) return allow(instantiated);
    const bool needs_event = at != lift && at != matrix && (exchange || event_mode);
    return allow(initializing | event | (needs_event ? 0 : moving));
  }

  template <class Element>
  Status set(const Reference* reference, const Element* values, std::size_t size) {
    if (*reference < first_echo) {
      number[*reference] = static_cast<double>(*values);
    } else {
      std::memcpy(echo[*reference].data(), values, size * sizeof(Element));
    }
    return allow_set(*reference);
  }
};

Sample* make(const std::string& resources, bool exchange, void* environment) {
  auto* sample = new Sample;
  std::ifstream(resources + "greeting.txt") >> sample->text;
  sample->exchange = exchange;
  sample->environment = environment;
  return sample;
}

struct Callbacks {
  Log2* log;
  std::array<void*, 3> unused;
  void* environment;
};

struct EventInfo {
  int again, terminate, nominals_changed, states_changed, has_next_time;
  double next_time;
};

}  // namespace

#define BOTH(name2, name3, parameters, body) \
  Status fmi2##name2 parameters { body; }    \
  Status fmi3##name3 parameters { body; }

// NOLINTBEGIN(bugprone-macro-parentheses): Element is a type
#define ACCESS(name, Element)                                                                         \
  Status fmi3Get##name(Sample* s, const Reference* r, std::size_t n, Element* x, std::size_t) {       \
    return s->get(r, n, x);                                                                           \
  }                                                                                                   \
  Status fmi3Set##name(Sample* s, const Reference* r, std::size_t, const Element* x, std::size_t n) { \
    return s->set(r, x, n);                                                                           \
  }
#define ACCESS2(name, Element)                                                                               \
  Status fmi2Get##name(Sample* s, const Reference* r, std::size_t n, Element* x) { return s->get(r, n, x); } \
  Status fmi2Set##name(Sample* s, const Reference* r, std::size_t, const Element* x) {                       \
    return s->set(r, x, 1);                                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

Sample* fmi2Instantiate(const char*, int steps, const char*, const char* uri, const Callbacks* callbacks, int,
                        int) {
  Sample* sample = make(std::string(uri + std::strlen("file://")) + "/", steps == 0, callbacks->environment);
  sample->log2 = callbacks->log;
  return sample;
}
Sample* fmi3InstantiateModelExchange(const char*, const char*, const char* resources, bool, bool,
                                     void* environment, Log3* log) {
  Sample* sample = make(resources, true, environment);
  sample->log3 = log;
  return sample;
}
Sample* fmi3InstantiateCoSimulation(const char*, const char*, const char* resources, bool, bool,
                                    bool event_mode, bool early_return, const Reference*, std::size_t,
                                    void* environment, Log3* log, void*) {
  Sample* sample = make(resources, false, environment);
  sample->log3 = log;
  sample->event_mode = event_mode;
  sample->early_return = early_return;
  return sample;
}
void fmi2FreeInstance(Sample* s) { delete s; }
void fmi3FreeInstance(Sample* s) { delete s; }

Status fmi3EnterConfigurationMode(Sample* s) { return s->move(instantiated, configuring); }
Status fmi3ExitConfigurationMode(Sample* s) { return s->move(configuring, instantiated); }
Status fmi2SetupExperiment(Sample* s, int, double, double, int, double) { return s->allow(instantiated); }
Status fmi2EnterInitializationMode(Sample* s) { return s->move(instantiated, initializing); }
Status fmi3EnterInitializationMode(Sample* s, bool, double, double, bool, double) {
  return fmi2EnterInitializationMode(s);
}
Status fmi3EnterStepMode(Sample* s) { return s->move(s->exchange ? 0 : event, moving); }
BOTH(ExitInitializationMode, ExitInitializationMode, (Sample * s),
     return s->move(initializing, s->exchange || s->event_mode ? event : moving))
BOTH(EnterEventMode, EnterEventMode, (Sample * s),
     return s->move(s->exchange || s->event_mode ? moving : 0, event))
BOTH(EnterContinuousTimeMode, EnterContinuousTimeMode, (Sample * s),
     return s->move(s->exchange ? event : 0, moving))
BOTH(Terminate, Terminate, (Sample * s), return s->move(event | moving, terminated))

Status fmi2DoStep(Sample* s, double from, double length, int) {
  bool stopped = false;
  const Status status = s->step(from, length, stopped);
  return status == ok && s->suffers(terminate) ? discard : status;
}
Status fmi2GetBooleanStatus(Sample* s, int, int* value) {
  *value = s->suffers(terminate) ? 1 : 0;
  return ok;
}
Status fmi3DoStep(Sample* s, double from, double length, bool, bool* needs_event, bool* ends, bool* early,
                  double* time) {
  const Status status = s->step(from, length, *early);
  *needs_event = *early;
  *ends = s->suffers(terminate);
  *time = s->time;
  return status;
}

Status fmi2NewDiscreteStates(Sample* s, EventInfo* info) {
  s->update();
  *info = {s->suffers(endless), s->suffers(terminate), 0, 1, 1, s->number[counter] + 1};
  return s->allow(event);
}
Status fmi3UpdateDiscreteStates(Sample* s, bool* again, bool* ends, bool*, bool* changed, bool* has_next,
                                double* next) {
  EventInfo info{};
  const Status status = fmi2NewDiscreteStates(s, &info);
  *again = info.again != 0;
  *ends = info.terminate != 0;
  *changed = *has_next = true;
  *next = info.next_time;
  return status;
}

Status fmi2CompletedIntegratorStep(Sample* s, int, int*, int*) {
  s->completed = {s->completed[1], s->time};
  return s->allow(moving) != ok ? error : s->check_health();
}
Status fmi3CompletedIntegratorStep(Sample* s, bool, bool*, bool*) {
  return fmi2CompletedIntegratorStep(s, 0, nullptr, nullptr);
}
Status fmi3GetNumberOfContinuousStates(Sample* s, std::size_t* count) {
  return *count = 2, s->allow(instantiated | event);
}
Status fmi3GetNumberOfEventIndicators(Sample* s, std::size_t* count) {
  return *count = 1, s->allow(instantiated | event);
}
BOTH(SetTime, SetTime, (Sample * s, double time), s->time = time;
     if (time < s->completed[0]) return s->refuse("time went back too far");
     return time > s->number[counter] + 1 ? s->refuse("a time event was passed") : s->allow(moving))
BOTH(SetContinuousStates, SetContinuousStates, (Sample * s, const double* x, std::size_t n),
     std::copy_n(x, n, s->number.data());
     return s->allow(moving))
BOTH(GetContinuousStates, GetContinuousStates, (Sample * s, double* x, std::size_t n),
     std::copy_n(s->number.data(), n, x);
     return ok)
BOTH(GetNominalsOfContinuousStates, GetNominalsOfContinuousStates, (Sample*, double* x, std::size_t n),
     std::fill_n(x, n, 1);
     return ok)
BOTH(GetDerivatives, GetContinuousStateDerivatives, (Sample * s, double* x, std::size_t), x[0] = s->number[v];
     x[1] = s->pull(); return ok)
BOTH(GetEventIndicators, GetEventIndicators, (Sample * s, double* z, std::size_t), *z = s->number[h];
     return ok)

BOTH(GetFMUstate, GetFMUState, (Sample * s, State** state), *state = new State(*s); return ok)
BOTH(SetFMUstate, SetFMUState, (Sample * s, State* state), static_cast<State&>(*s) = *state; return ok)
BOTH(FreeFMUstate, FreeFMUState, (Sample*, State** state), delete *state; return ok)
BOTH(SerializedFMUstateSize, SerializedFMUStateSize, (Sample*, State*, std::size_t* size),
     *size = sizeof(State);
     return ok)
BOTH(SerializeFMUstate, SerializeFMUState, (Sample*, State* state, char* bytes, std::size_t size),
     std::memcpy(bytes, state, size);
     return ok)
BOTH(DeSerializeFMUstate, DeserializeFMUState, (Sample*, const char* bytes, std::size_t size, State** state),
     std::memcpy(*state = new State, bytes, size);
     return ok)

ACCESS2(Real, double)
ACCESS2(Integer, int)
ACCESS2(Boolean, int)
ACCESS(Float32, float)
ACCESS(Float64, double)
ACCESS(Int8, std::int8_t)
ACCESS(UInt8, std::uint8_t)
ACCESS(Int16, std::int16_t)
ACCESS(UInt16, std::uint16_t)
ACCESS(Int32, std::int32_t)
ACCESS(UInt32, std::uint32_t)
ACCESS(Int64, std::int64_t)
ACCESS(UInt64, std::uint64_t)
ACCESS(Boolean, bool)

Status fmi2GetString(Sample* s, const Reference* r, std::size_t count, const char** values) {
  for (std::size_t i = 0; i < count; ++i)
    values[i] = r[i] == greeting ? s->text.c_str() : s->echo[r[i] % 100].data();
  return ok;
}
Status fmi3GetString(Sample* s, const Reference* r, std::size_t count, const char** values, std::size_t) {
  return fmi2GetString(s, r, count, values);
}
Status fmi3SetString(Sample* s, const Reference* r, std::size_t, const char* const* values, std::size_t) {
  return s->set(r, *values, std::strlen(*values) + 1);
}
Status fmi3GetBinary(Sample* s, const Reference* r, std::size_t count, std::size_t* sizes,
                     const char** values, std::size_t) {
  *sizes = s->binary_size;
  return fmi2GetString(s, r, count, values);
}
Status fmi3SetBinary(Sample* s, const Reference* r, std::size_t, const std::size_t* sizes,
                     const char* const* values, std::size_t) {
  s->binary_size = *sizes;
  return s->set(r, *values, *sizes);
}
}
