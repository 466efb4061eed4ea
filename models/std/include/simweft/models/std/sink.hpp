#pragma once

#include "simweft/devs/model.hpp"

namespace simweft::standard {

/// Takes messages, and sends their count so far at the next microstep.
template <class T>
struct Sink {
  struct In {
    Input<T> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    Output<std::int64_t> count;
    SIMWEFT_FIELDS(count)
  };
  struct State {
    std::int64_t count = 0;
    bool changed = false;
    SIMWEFT_FIELDS(count, changed)
  };

  Duration time_advance(const State& s) const { return s.changed ? Duration{} : never; }
  void output(const State& s, Out& y) const { y.count.send(s.count); }
  void internal(State& s) const { s.changed = false; }
  void external(State& s, Duration /*elapsed*/, const In& x) const {
    s.count += static_cast<std::int64_t>(x.in.size());
    s.changed = true;
  }
};

}  // namespace simweft::standard
