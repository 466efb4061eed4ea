#pragma once

#include <memory>

#include "roster.hpp"

/// A unit and its five atomic models. Command and control is the hub: it gets the unit's mail, and directs
/// the other four.
namespace simweft::wargame {

/// A unit's row in the roster, which the Umpire keeps alive.
struct Member {
  const Roster* roster = nullptr;
  UnitIndex index = nobody;

  const Roster::Unit& row() const { return (*roster)[index]; }
  const UnitType& type() const { return *row().type; }
  const Doctrine& doctrine() const { return roster->doctrine; }
};

/// Looks around once a period. It notices each enemy in sight after an exponential time, and keeps it until
/// it is out of sight.
struct Detection {
  Member self;

  struct In {
    Input<Status> status;
    Input<Sight> sight;
    SIMWEFT_FIELDS(status, sight)
  };
  struct Out {
    Output<Look> look;
    Output<Sight> noticed;
    SIMWEFT_FIELDS(look, noticed)
  };
  struct State {
    Time now;
    Duration period;
    Time next_look = never;
    Sight noticed;
    bool has_news = false;
    SIMWEFT_FIELDS(now, period, next_look, noticed, has_news)
  };

  Duration time_advance(const State& s) const { return s.has_news ? Duration{} : s.next_look - s.now; }
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

/// Goes straight to its goal, and says where it is once a period and whenever its course changes.
struct Manoeuvre {
  Member self;

  struct In {
    Input<Status> status;
    Input<Course> course;
    SIMWEFT_FIELDS(status, course)
  };
  struct Out {
    Output<Move> move;
    SIMWEFT_FIELDS(move)
  };
  struct State {
    /// `status.at` is where it was at `now`.
    Time now;
    Status status;
    std::optional<Point> goal;
    bool has_news = false;
    SIMWEFT_FIELDS(now, status, goal, has_news)
  };

  Duration time_advance(const State& s) const;
  void output(const State& s, Out& y, const Context& context) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

/// Aimed fire by Lanchester's stochastic square law: kills come at the rate strength × kill_rate.
struct Combat {
  Member self;

  struct In {
    Input<Status> status;
    Input<UnitIndex> target;
    SIMWEFT_FIELDS(status, target)
  };
  struct Out {
    Output<Shot> shot;
    SIMWEFT_FIELDS(shot)
  };
  struct State {
    int shooters = 0;
    UnitIndex target = nobody;
    Duration wait = never;
    SIMWEFT_FIELDS(shooters, target, wait)
  };

  Duration time_advance(const State& s) const { return s.wait; }
  void output(const State& s, Out& y) const { y.shot.send({self.index, s.target}); }
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

/// Lays its guns, fires a salvo and reloads. Of the missions that come meanwhile it keeps the one whose
/// target was seen last, and an order goes before any call.
struct FireSupport {
  Member self;

  struct In {
    Input<Status> status;
    Input<Call> mission;
    SIMWEFT_FIELDS(status, mission)
  };
  struct Out {
    Output<Salvo> salvo;
    SIMWEFT_FIELDS(salvo)
  };
  struct State {
    /// The place that the guns are being laid on.
    std::optional<Point> aim;
    std::optional<Call> waiting;
    /// Until they fire, or are loaded again.
    Duration wait = never;
    SIMWEFT_FIELDS(aim, waiting, wait)
  };

  Duration time_advance(const State& s) const { return s.wait; }
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

/// Halts and engages an enemy in range, calls fire on one farther off, passes calls on or to its own guns,
/// obeys orders, and withdraws at its breakpoint.
struct Command {
  Member self;

  struct In {
    Input<Mail> mail;
    Input<Sight> noticed;
    SIMWEFT_FIELDS(mail, noticed)
  };
  struct Out {
    Output<Status> status;
    Output<Course> course;
    Output<UnitIndex> target;
    Output<Call> mission;
    Output<Call> call;
    SIMWEFT_FIELDS(status, course, target, mission, call)
  };
  /// What it has yet to tell the others.
  struct Outbox {
    bool status = false;
    bool course = false;
    bool target = false;
    std::vector<Call> missions;
    SIMWEFT_FIELDS(status, course, target, missions)
  };
  struct State {
    Time now;
    Status status;
    std::optional<Point> goal;
    /// Whether it keeps moving under fire, as it does when it is ordered to.
    bool presses_on = false;
    bool broken = false;
    UnitIndex target = nobody;
    Time next_call;
    std::uint64_t calls_made = 0;
    /// Calls to make, each with the time at which it is decided.
    Fifo<std::pair<Time, Call>> calls;
    Outbox outbox;
    SIMWEFT_FIELDS(now, status, goal, presses_on, broken, target, next_call, calls_made, calls, outbox)
  };

  void init(State& s) const;
  Duration time_advance(const State& s) const;
  void output(const State& s, Out& y, const Context& context) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

struct Unit {
  Member self;

  struct In {
    Input<Mail> mail;
    Input<Sight> sight;
    SIMWEFT_FIELDS(mail, sight)
  };
  struct Out {
    Output<Move> move;
    Output<Look> look;
    Output<Shot> shot;
    Output<Salvo> salvo;
    Output<Call> call;
    SIMWEFT_FIELDS(move, look, shot, salvo, call)
  };

  void build(Parts<Unit>& parts) const;
};

}  // namespace simweft::wargame
