#pragma once

#include <map>

#include "roster.hpp"

namespace simweft::wargame {

/// Takes calls for fire from unit to unit: at once, or by way of a network outside the battle.
struct Signals {
  const Roster* roster = nullptr;

  struct In {
    Input<Call> calls;
    Input<Reception> heard;
    SIMWEFT_FIELDS(calls, heard)
  };
  struct Out {
    Output<Mail> mail;
    Output<Transmission> voice;
    Output<Transmission> data;
    SIMWEFT_FIELDS(mail, voice, data)
  };
  struct State {
    /// Calls are numbered from 1, and those up to `sent` have left.
    std::int64_t made = 0;
    std::int64_t sent = 0;
    /// The calls that have neither come back nor gone stale.
    std::map<std::int64_t, Call> under_way;
    std::vector<Call> arrived;
    SIMWEFT_FIELDS(made, sent, under_way, arrived)
  };

  Duration time_advance(const State& s) const {
    return s.sent == s.made && s.arrived.empty() ? never : Duration{};
  }
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x) const;
};

}  // namespace simweft::wargame
