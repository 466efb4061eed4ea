#pragma once

#include "simweft/core/checks.hpp"
#include "simweft/models/std/timing.hpp"

namespace simweft::standard {

/// Holds each message for a `delay` of its own, so one may overtake another.
template <class T>
struct Delay {
  Duration delay = 1s;
  Distribution distribution = Distribution::fixed;
  Duration spread;
  SIMWEFT_FIELDS(delay, distribution, spread)

  struct In {
    Input<T> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    Output<T> out;
    SIMWEFT_FIELDS(out)
  };
  using State = Timetable<T>;

  void validate() const { check_timing("delay", distribution, delay, spread); }
  Duration time_advance(const State& s) const { return s.time_left(); }
  void output(const State& s, Out& y, const Context& c) const {
    s.for_each_due(c.now(), [&](const T& message) { y.out.send(message); });
  }
  void internal(State& s, Context& c) const { s.pass(c.now()); }
  void external(State& s, Duration /*elapsed*/, const In& x, Context& c) const {
    s.now = c.now();
    for (const T& message : x.in) s.add(draw(c.random(), distribution, delay, spread), message);
  }
};

/// A delay that loses each message with the probability `loss`. A lost one leaves on `lost` when it would
/// have arrived.
template <class T>
struct Channel {
  double loss = 0;
  Duration delay;
  Distribution distribution = Distribution::fixed;
  Duration spread;
  SIMWEFT_FIELDS(loss, delay, distribution, spread)

  using In = typename Delay<T>::In;
  struct Out {
    Output<T> out;
    Output<T> lost;
    SIMWEFT_FIELDS(out, lost)
  };
  /// Each message, and whether it is lost.
  using State = Timetable<std::pair<T, bool>>;

  void validate() const {
    check_timing("delay", distribution, delay, spread);
    check_share("loss", loss);
  }
  Duration time_advance(const State& s) const { return s.time_left(); }
  void output(const State& s, Out& y, const Context& c) const {
    s.for_each_due(c.now(),
                   [&](const std::pair<T, bool>& held) { (held.second ? y.lost : y.out).send(held.first); });
  }
  void internal(State& s, Context& c) const { s.pass(c.now()); }
  void external(State& s, Duration /*elapsed*/, const In& x, Context& c) const {
    s.now = c.now();
    for (const T& message : x.in) {
      const bool is_lost = c.random().chance(loss);
      s.add(draw(c.random(), distribution, delay, spread), {message, is_lost});
    }
  }
};

}  // namespace simweft::standard
