#include "simweft/continuous/flow.hpp"

namespace simweft::continuous {
namespace {

/// Adds the events whose conditions have come to hold to those that are due.
void watch_conditions(Flow& flow, Dynamics& dynamics) {
  const std::vector<std::uint8_t> held = flow.holds;
  dynamics.conditions(flow.holds);
  for (std::uint32_t event = 0; event < flow.holds.size(); ++event) {
    if (flow.holds[event] != 0 && (event >= held.size() || held[event] == 0)) flow.due.push_back(event);
  }
}

}  // namespace

void Flow::start(Dynamics& dynamics, Time time) {
  now = next_sample = time;
  proceed(dynamics, true);
}

void Flow::arrive(Dynamics& dynamics, Time time, bool imminent, bool has_input) {
  now = time;
  const bool at_stop = ahead && now == solver.stop();
  if (at_stop && solver.failed()) solver.look_ahead(dynamics, never);
  const bool at_crossing = at_stop && solver.crossed();
  if (has_input || at_crossing || !due.empty()) dynamics.load(now, solver.state_at(dynamics, now));
  if (!imminent) return;

  ahead = ahead && !at_stop;
  if (now == next_sample) next_sample = period.ns() >= never.ns() - now.ns() ? never : now + period;
  if (at_crossing) {
    watch_conditions(*this, dynamics);
    for (std::uint32_t guard = 0; guard < kinks; ++guard) changed = changed || solver.crossed(guard);
  }
  fired.swap(due);
  due.clear();
  if (!fired.empty() && dynamics.fire(fired)) changed = true;
}

void Flow::proceed(Dynamics& dynamics, bool disturbed) {
  if (changed || disturbed) {
    std::vector<double> state;
    dynamics.store(state);
    solver.restart(dynamics, now, state);
    dynamics.load(now, state);
    watch_conditions(*this, dynamics);
    changed = ahead = false;
  }
  if (!due.empty() || !fired.empty() || next_sample == now) {
    next = now;
    return;
  }
  if (!ahead) solver.look_ahead(dynamics, next_sample);
  ahead = true;
  next = solver.stop();
  if (has_output() && !next.is_never()) dynamics.load(next, solver.state_at(dynamics, next));
}

}  // namespace simweft::continuous
