#pragma once

/// All that is needed to write a model. A model is a plain struct whose data members are its parameters.
///
/// An atomic model has a `State`, and these const hooks. Each but `time_advance`, `restructure` and
/// `validate` may take a `Context&` last; `output` takes a const one.
///
///     void init(State&)                                   optional: the first state, from the parameters
///     Duration time_advance(const State&)                 with `internal`; without them the model only waits
///     void internal(State&)
///     void output(const State&, Out&)                     with `Out`; before `internal` or `confluent`
///     void external(State&, Duration elapsed, const In&)  with `In`
///     void confluent(State&, const In&)                   optional: by default `internal`, then `external`
///     void restructure(State&, Structure<M>&)             optional: ends each step with a transition
///
/// A coupled model has `void build(Parts<M>&) const` instead.
///
/// Either may have `In` and `Out`, which are structs of ports or of std::arrays of ports, and `void
/// validate() const`, which throws a ParameterError. A hook with the wrong signature is a compile error.

#include "simweft/core/fifo.hpp"
#include "simweft/devs/detail/hooks.hpp"
