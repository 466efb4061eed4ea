#pragma once

#include <map>
#include <memory>

#include "grid.hpp"
#include "roster.hpp"

namespace simweft::wargame {

/// Keeps the true position and strength of every unit. It tells units what they can see, judges shots and
/// shells, and takes orders and switches from outside.
struct Umpire {
  std::shared_ptr<const Roster> roster;

  struct In {
    Input<Move> moves;
    Input<Look> looks;
    Input<Shot> shots;
    Input<Salvo> salvos;
    Input<Order> orders;
    Input<Switch> switches;
    SIMWEFT_FIELDS(moves, looks, shots, salvos, orders, switches)
  };
  struct Out {
    Output<Mail> mail;
    Output<Sight> sights;
    Output<UnitReport> units;
    Output<Radio> radios;
    Output<Loss> losses;
    Output<double> blue_survival;
    Output<double> red_survival;
    Output<Refusal> refusals;
    SIMWEFT_FIELDS(mail, sights, units, radios, losses, blue_survival, red_survival, refusals)
  };

  struct Piece {
    Status status;
    bool dormant = true;
    /// Whether its last look found anything.
    bool saw = false;
    /// Whether it is in Outbox::changed.
    bool changed = false;
    SIMWEFT_FIELDS(status, dormant, saw, changed)
  };
  struct Force {
    /// Its active units.
    Grid grid;
    std::int64_t strength = 0;
    std::int64_t first_strength = 0;
    bool changed = true;
    SIMWEFT_FIELDS(grid, strength, first_strength, changed)
  };
  struct Outbox {
    std::vector<UnitIndex> changed;
    std::vector<Mail> mail;
    std::vector<Sight> sights;
    std::vector<Loss> losses;
    std::vector<Refusal> refusals;
    SIMWEFT_FIELDS(changed, mail, sights, losses, refusals)
  };
  struct State {
    Time now;
    std::vector<Piece> pieces;
    /// By side.
    std::array<Force, 2> forces;
    /// By the time at which they land.
    std::multimap<Time, Salvo> in_flight;
    Outbox outbox;
    bool started = false;
    SIMWEFT_FIELDS(now, pieces, forces, in_flight, outbox, started)
  };

  void init(State& s, Context& context) const;
  Duration time_advance(const State& s) const;
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

}  // namespace simweft::wargame
