#pragma once

#include "simweft/models/std/timing.hpp"

namespace simweft::standard {

/// Sends 1, 2, 3 and so on, an `interval` apart.
struct Source {
  Duration interval = 1s;
  Distribution distribution = Distribution::fixed;
  Duration spread;
  /// The time of the first message; by default one interval.
  std::optional<Duration> start;
  /// How many it sends; by default there is no end.
  std::optional<std::uint32_t> limit;
  SIMWEFT_FIELDS(interval, distribution, spread, start, limit)

  struct Out {
    Output<std::int64_t> out;
    SIMWEFT_FIELDS(out)
  };
  struct State {
    std::int64_t sent = 0;
    Duration left;
    SIMWEFT_FIELDS(sent, left)
  };

  void validate() const {
    check_timing("interval", distribution, interval, spread);
    if (interval == Duration{} && !limit)
      throw ParameterError("interval", "must be above zero unless there is a `limit`");
    if (start && *start < Duration{}) throw ParameterError("start", "must not be negative");
  }
  void init(State& s, Context& c) const {
    s.left = start ? *start : draw(c.random(), distribution, interval, spread);
  }
  Duration time_advance(const State& s) const { return limit && s.sent >= *limit ? never : s.left; }
  void output(const State& s, Out& y) const { y.out.send(s.sent + 1); }
  void internal(State& s, Context& c) const {
    ++s.sent;
    s.left = draw(c.random(), distribution, interval, spread);
  }
};

}  // namespace simweft::standard
