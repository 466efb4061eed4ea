#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simweft/devs/model.hpp"

namespace simweft::aggregate {

using Kilometres = Quantity<"km">;

struct TroopType {
  std::string name;
  Quantity<"km/s"> speed;
  /// The enemies that one soldier kills in a second, and how far.
  Quantity<"1/s"> kill_rate;
  Kilometres range;
  SIMWEFT_FIELDS(name, speed, kill_rate, range)
};

/// A formation that the theatre is to simulate from now on. Formations of different sides are enemies.
struct Formation {
  std::string name;
  std::string side;
  std::string type;
  int men = 0;
  Kilometres east;
  Kilometres north;
  /// Its objective. On an axis that has none, it stays where it is.
  std::optional<Kilometres> to_east;
  std::optional<Kilometres> to_north;
  /// How often it moves and fires; zero for the theatre's own period.
  Duration period;
  SIMWEFT_FIELDS(name, side, type, men, east, north, to_east, to_north, period)
};

struct Pace {
  std::string name;
  Duration period;
  SIMWEFT_FIELDS(name, period)
};

struct Situation {
  std::string name;
  int men = 0;
  Kilometres east;
  Kilometres north;
  SIMWEFT_FIELDS(name, men, east, north)
};

/// Formations of any size, each a point. One marches to its objective until an enemy is in range, and then
/// all its soldiers fire at the nearest, by Lanchester's square law. Each turn looks at every other
/// formation, which suits hundreds of them.
struct Theatre {
  std::vector<TroopType> types;
  Duration period = 60s;
  /// With an enemy this near, a formation asks for `alert_period`, and afterwards for `period` again.
  Kilometres alert;
  Duration alert_period = 10s;
  SIMWEFT_FIELDS(types, period, alert, alert_period)

  struct In {
    Input<Formation> join;
    Input<std::string> leave;
    Input<Pace> pace;
    SIMWEFT_FIELDS(join, leave, pace)
  };
  /// `situation` tells of a formation whenever it has changed, for the last time as it leaves.
  struct Out {
    Output<Situation> situation;
    Output<Pace> wishes;
    SIMWEFT_FIELDS(situation, wishes)
  };

  struct Piece {
    Formation is;
    /// Positions in `types` and in State::sides.
    std::size_t type = 0;
    std::size_t side = 0;
    /// When it last had a turn, and when its next is due.
    Time turned;
    Time due;
    /// Whether it last asked for the shorter period.
    bool alerted = false;
    bool changed = false;
    SIMWEFT_FIELDS(is, type, side, turned, due, alerted, changed)
  };
  struct State {
    Time now;
    std::vector<Piece> pieces;
    std::map<std::string, std::size_t> places;
    std::vector<std::string> sides;
    std::vector<Situation> situations;
    std::vector<Pace> wishes;
    SIMWEFT_FIELDS(now, pieces, places, sides, situations, wishes)
  };

  void validate() const;
  Duration time_advance(const State& s) const;
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

}  // namespace simweft::aggregate
