#include "simweft/continuous/solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "guards.hpp"
#include "integrator.hpp"
#include "probes.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::continuous {
namespace {

/// The most steps between two stops, so that a run stays responsive.
constexpr int steps_per_stop = 1000;
/// A solver that covers less than `least_progress` in this many steps, or restarts at crossings, would never
/// finish. Below `slow_progress` it looks for a cause.
constexpr std::uint64_t progress_steps = 100'000;
constexpr std::uint64_t progress_events = 10'000;
constexpr Duration least_progress = 1ms;
constexpr Duration slow_progress = 1s;

}  // namespace

struct Point {
  Time time;
  std::vector<double> state;
  SIMWEFT_FIELDS(time, state)
};

/// All that a solver needs to go on, since CVODE's history follows from the origin and the count of steps.
struct Progress {
  Setup setup;
  Point origin;
  Time end;
  std::uint64_t steps = 0;
  Time milestone;
  Point previous;
  Point stop;
  Guards guards;
  std::uint64_t events = 0;
  Time event_milestone;
  /// The message and the hint of an error that is yet to be thrown.
  std::optional<std::pair<std::string, std::string>> failure;
  SIMWEFT_FIELDS(setup, origin, end, steps, milestone, previous, stop, guards, events, event_milestone,
                 failure)
};

class Solver::Impl : public Progress {
 public:
  explicit Impl(Progress progress) : Progress(std::move(progress)) {}

  void restart(System& system, Time time, std::span<const double> state, Time last) {
    if (!std::ranges::all_of(state, [](double x) { return std::isfinite(x); })) {
      throw Error("a state is not a finite number");
    }
    if (time == stop.time && guards.crossed) count_event(system, time, state);
    end = last;
    restart_guards(system, time, state);
    origin = {time, {state.begin(), state.end()}};
    previous = stop = origin;
    failure.reset();
    begin_at_origin();
  }

  Time look_ahead(System& system, Time limit) {
    if (failure) throw Error(failure->first, failure->second);
    limit = std::min({limit, end, Time::from_ns(never.ns() - 1)});
    if (stop.time >= limit) return stop.time = never;
    if (!catch_up(system)) begin_at(stop);
    previous = stop;
    guards.forget_crossings();
    try {
      advance(system, limit);
      integrator_->interpolate(stop.time, stop.state);
    } catch (const Error& error) {
      failure = {error.message(), error.hint()};
      // An input may yet come on the way there.
      if (setup.interruptible && stop.time > previous.time) integrator_->interpolate(stop.time, stop.state);
      stop.time = std::max(stop.time, previous.time + 1ns);
      guards.forget_crossings();
    }
    return stop.time;
  }

  std::span<const double> state_at(System& system, Time time) {
    if (time == previous.time) return previous.state;
    if (time == stop.time) return stop.state;
    if (!catch_up(system)) {
      integrator_->restart(previous.time, previous.state, end);
      while (integrator_->reach() < std::min(time, end)) integrator_->step(system);
    }
    between_.resize(stop.state.size());
    integrator_->interpolate(time, between_);
    return between_;
  }

 private:
  void count_event(System& system, Time time, std::span<const double> state) {
    if (++events % progress_events != 0) return;
    const Duration progress = time - std::exchange(event_milestone, time);
    if (progress < slow_progress) refuse_sliding(system, time.seconds(), state);
    if (progress >= least_progress) return;
    throw Error("events follow each other without end, nanoseconds apart",
                "give the switch a dead band, or let the motion come to rest");
  }

  void restart_guards(System& system, Time time, std::span<const double> state) {
    if (setup.guards == 0) return;
    const double now = time.seconds();
    std::vector<double> values(setup.guards);
    std::vector<double> slopes(setup.guards);
    std::vector<double> former_slopes(setup.guards);
    system.guards(now, state, values);
    if (guards.touch(time, values)) {
      const double reach = std::min(end - time, setup.options.max_step).seconds();
      former_slopes = slopes = guard_slopes(system, now, state, setup.guards, reach);
      const Point& former = time == previous.time ? previous : stop;
      if (former.time == time && former.state.size() == state.size() &&
          !std::ranges::equal(former.state, state))
        former_slopes = guard_slopes(system, now, former.state, setup.guards, reach);
      // An FMU stays where it was last evaluated.
      system.guards(now, state, values);
    }
    guards.restart(time, values, slopes, former_slopes);
  }

  void advance(System& system, Time limit) {
    const auto evaluate = [this, &system](Time time, std::span<double> values) {
      integrator_->interpolate(time, between_);
      system.guards(time.seconds(), between_, values);
    };
    between_.resize(stop.state.size());
    scratch_.resize(3 * setup.guards);
    for (int taken = 0; stop.time < limit && !guards.crossed;) {
      const Time reach = std::min(integrator_->reach(), limit);
      if (reach > stop.time) {
        stop.time = setup.guards > 0 ? guards.check(stop.time, reach, evaluate, scratch_) : reach;
        refuse_breach(system);
        continue;
      }
      if (stop.time > previous.time && (setup.interruptible || taken >= steps_per_stop)) return;
      for (; integrator_->reach() <= stop.time; ++taken) step(system);
    }
  }

  void refuse_breach(System& system) {
    for (const Guards::Guard& guard : guards.list) {
      if (!guard.barrier.breached()) continue;
      integrator_->interpolate(stop.time, between_);
      refuse_sliding(system, stop.time.seconds(), between_);
      throw guard.barrier.breach();
    }
  }

  void step(System& system) {
    integrator_->step(system);
    if (++steps % progress_steps != 0) return;
    const Duration progress = integrator_->reach() - std::exchange(milestone, integrator_->reach());
    if (progress < slow_progress) integrator_->refuse_sliding();
    if (progress >= least_progress) return;
    throw Error("the solver's steps have shrunk to nanoseconds", "the solution may grow without bound here");
  }

  void begin_at(const Point& point) {
    origin = point;
    begin_at_origin();
  }

  void begin_at_origin() {
    steps = 0;
    milestone = origin.time;
    rewind();
    agrees_ = true;
  }

  void rewind() {
    if (!integrator_ || integrator_->states() != origin.state.size()) {
      integrator_ = std::make_unique<Integrator>(setup, origin.state.size());
    }
    integrator_->restart(origin.time, origin.state, end);
  }

  /// Gives a copy its history back. Returns false if the equations are no longer those that led to the stop,
  /// as when a checkpoint is continued with other parameters.
  bool catch_up(System& system) {
    if (integrator_) return agrees_;
    rewind();
    agrees_ = true;
    if (steps == 0) return true;
    milestone = origin.time;
    try {
      for (const std::uint64_t taken = std::exchange(steps, 0); steps < taken;) {
        if (integrator_->reach() > stop.time) return agrees_ = false;
        step(system);
      }
      between_.resize(stop.state.size());
      integrator_->interpolate(stop.time, between_);
      agrees_ = between_ == stop.state;
    } catch (const Error&) {
      agrees_ = false;
    }
    return agrees_;
  }

  std::unique_ptr<Integrator> integrator_;
  bool agrees_ = true;
  std::vector<double> between_;
  std::vector<double> scratch_;
};

Solver::Solver(const Setup& setup) : impl_(std::make_unique<Impl>(Progress{setup})) {
  setup.options.validate();
}
Solver::Solver(const Solver& other)
    : impl_(std::make_unique<Impl>(static_cast<const Progress&>(*other.impl_))) {}
Solver::Solver(Solver&&) noexcept = default;
Solver::~Solver() = default;

Solver& Solver::operator=(Solver other) noexcept {
  impl_.swap(other.impl_);
  return *this;
}

void Solver::restart(System& system, Time time, std::span<const double> state, Time end) {
  impl_->restart(system, time, state, end);
}
Time Solver::look_ahead(System& system, Time limit) { return impl_->look_ahead(system, limit); }
std::span<const double> Solver::state_at(System& system, Time time) { return impl_->state_at(system, time); }

const Options& Solver::options() const { return impl_->setup.options; }

void Solver::use(const Options& options) {
  if (options == impl_->setup.options) return;
  options.validate();
  Progress progress = *impl_;
  progress.setup.options = options;
  // Its replay will disagree with the stop, as after any change to the equations, and start afresh there.
  impl_ = std::make_unique<Impl>(std::move(progress));
}

Time Solver::stop() const { return impl_->stop.time; }
bool Solver::failed() const { return impl_->failure.has_value(); }
bool Solver::crossed() const { return impl_->guards.crossed; }
bool Solver::crossed(std::size_t guard) const { return impl_->guards.list.at(guard).crossed; }

Value Solver::save() const { return to_value<Progress>(*impl_); }

void Solver::load(const Value& saved) {
  auto progress = from_value<Progress>(saved);
  const std::size_t states = progress.origin.state.size();
  // One that has yet to start has no list of guards.
  const bool is_new = states == 0 && progress.end == Time{} && progress.guards.list.empty();
  check_saved(progress.previous.state.size() == states && progress.stop.state.size() == states &&
                  (is_new || progress.guards.list.size() == progress.setup.guards),
              "the solver");
  const Time reached = progress.stop.time.is_never() ? progress.previous.time : progress.stop.time;
  check_saved(Time{} <= progress.origin.time && progress.origin.time <= progress.previous.time &&
                  progress.previous.time <= reached && reached <= progress.end,
              "the solver's times");
  progress.setup.options.validate();
  impl_ = std::make_unique<Impl>(std::move(progress));
}

bool Solver::is_sized_like(const Solver& other) const {
  return impl_->stop.state.size() == other.impl_->stop.state.size() &&
         impl_->setup.guards == other.impl_->setup.guards;
}

}  // namespace simweft::continuous
