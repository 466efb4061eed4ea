#pragma once

#include <functional>

#include "simweft/devs/kernel.hpp"

namespace simweft::test {

/// A coupled model whose `build` is written in the test.
struct Bench {
  std::function<void(Parts<Bench>&)> wire;

  struct In {
    Input<int> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    Output<int> out;
    SIMWEFT_FIELDS(out)
  };
  void build(Parts<Bench>& parts) const { wire(parts); }
};

/// Sends `value` every `period`, `limit` times.
template <class T = int, Literal Unit = "">
struct Ticker {
  Duration period = 1s;
  int limit = INT32_MAX;
  T value{};

  struct Out {
    Output<T, Unit> out;
    SIMWEFT_FIELDS(out)
  };
  using State = int;
  Duration time_advance(const State& sent) const { return sent < limit ? period : never; }
  void output(const State& /*sent*/, Out& y) const { y.out.send(value); }
  void internal(State& sent) const { ++sent; }
};

/// Hands each bag to the test.
template <class T = int, Literal Unit = "">
struct Probe {
  std::function<void(const Input<T, Unit>&, Context&)> take;

  struct In {
    Input<T, Unit> in;
    SIMWEFT_FIELDS(in)
  };
  struct State {};
  void external(State& /*s*/, Duration /*elapsed*/, const In& x, Context& c) const { take(x.in, c); }
};

}  // namespace simweft::test
