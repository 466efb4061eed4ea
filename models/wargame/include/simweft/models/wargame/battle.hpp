#pragma once

#include <vector>

#include "simweft/devs/model.hpp"
#include "simweft/models/wargame/messages.hpp"

namespace simweft::wargame {

SIMWEFT_ENUM(Side, blue, red)
SIMWEFT_ENUM(Medium, voice, data)
/// With `ideal`, every call arrives at once. With `external`, it leaves through a port, and arrives only if
/// and when it comes back.
SIMWEFT_ENUM(Comms, ideal, external)

/// What the units of one type can do. Each has command and control, and each of the other four atomic models
/// whose first figure is above zero.
struct UnitType {
  std::string name;

  /// Manoeuvre.
  Quantity<"m/s"> speed;

  /// Detection: how far it sees, and the mean time to notice an enemy within that range.
  Metres sight;
  Duration acquire;
  /// The share of an enemy's `sight` within which it is seen itself.
  double signature = 1;

  /// Combat: the enemies that one soldier kills in a second, and how far.
  Quantity<"1/s"> kill_rate;
  Metres range;

  /// Fire support: each salvo's rounds fall around the aim with the standard deviation `dispersion` on each
  /// axis. One that falls r from a unit kills each of its soldiers with the probability
  /// lethality · exp(−r² / 2 radius²).
  Metres gun_range;
  int rounds = 0;
  Metres dispersion;
  Metres radius;
  double lethality = 0;
  Duration reload;

  /// Command and control: the share of its first strength at which it withdraws, and how often and how it
  /// calls for fire.
  double breakpoint = 0;
  /// A minute if absent.
  std::optional<Duration> call_interval;
  Medium medium = Medium::voice;
  SIMWEFT_FIELDS(name, speed, sight, acquire, signature, kill_rate, range, gun_range, rounds, dispersion,
                 radius, lethality, reload, breakpoint, call_interval, medium)
};

/// A row of the order of battle. One with a `type` is a unit; one without is a formation, which only holds
/// others. A row that has no `side`, `calls` or `net` has that of its parent.
struct UnitRow {
  std::string id;
  std::optional<std::string> parent;
  std::optional<Side> side;
  std::optional<std::string> type;
  std::optional<int> strength;
  std::optional<Metres> x;
  std::optional<Metres> y;
  /// Its objective.
  std::optional<Metres> to_x;
  std::optional<Metres> to_y;
  /// Whom it calls for fire: a unit, or a formation whose guns it calls in turn.
  std::optional<std::string> calls;
  /// The net on which it listens; by default one for each side.
  std::optional<std::string> net;
  SIMWEFT_FIELDS(id, parent, side, type, strength, x, y, to_x, to_y, calls, net)
};

/// The procedure of a call for fire, which is the same for all units.
struct Doctrine {
  /// An observer calls no fire on an enemy that is nearer to it than this.
  Metres danger_close = 500;
  Duration call_duration = 10s;
  std::int64_t call_bits = 2400;
  /// The time in which a command post passes a call on, and in which guns are laid.
  Duration decision = 5s;
  Duration laying = 15s;
  /// Over the ground.
  Quantity<"m/s"> shell_speed = 400;
  /// A call is dropped this long after its target was seen.
  Duration stale = 10min;
  SIMWEFT_FIELDS(danger_close, call_duration, call_bits, decision, laying, shell_speed, stale)
};

/// A battle between two sides. Each unit is a coupled model, and an umpire between them keeps the true
/// positions and strengths. A step's cost for a unit depends on its neighbours, not on the size of the
/// battle.
struct Battle {
  std::vector<UnitRow> units;
  std::vector<UnitType> types;
  Doctrine doctrine;
  /// Units move and look at its multiples.
  Duration period = 10s;
  /// Whether all units are dormant until a Switch takes them. A dormant unit has no events, and cannot be
  /// seen or hit.
  bool dormant = false;
  Comms comms = Comms::ideal;
  Quantity<"W"> tx_power = 1;
  SIMWEFT_FIELDS(units, types, doctrine, period, dormant, comms, tx_power)

  struct In {
    Input<Order> orders;
    Input<Switch> switches;
    Input<Reception> voice_heard;
    Input<Reception> data_heard;
    SIMWEFT_FIELDS(orders, switches, voice_heard, data_heard)
  };

  /// `units` tells of each unit when it becomes active and whenever it changes. A side's survival is its
  /// strength as a share of that in the table, with dormant units as they were last known.
  struct Out {
    Output<UnitReport> units;
    Output<Loss> losses;
    Output<double> blue_survival;
    Output<double> red_survival;
    Output<Refusal> refusals;
    Output<Radio> radios;
    Output<Transmission> voice;
    Output<Transmission> data;
    SIMWEFT_FIELDS(units, losses, blue_survival, red_survival, refusals, radios, voice, data)
  };

  void validate() const;
  void build(Parts<Battle>& parts) const;
};

}  // namespace simweft::wargame
