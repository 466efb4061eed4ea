// The discrete models: detection and decisions.

#pragma once

#include <optional>
#include <vector>

#include "simweft/devs/model.hpp"
#include "simweft/models/ship/track.hpp"

namespace simweft::ship {

/// A sonar or a fuse. It reckons on from the latest tracks of two bodies, and reports the other one once, at
/// the moment at which it comes within range. That is exact for straight courses, however rare the tracks
/// are.
struct Proximity {
  /// With 0 it reports nothing.
  Quantity<"m"> range = 1000;
  /// The range of a run is drawn evenly from within this share of `range`, to either side.
  double spread = 0;
  SIMWEFT_FIELDS(range, spread)

  struct In {
    Input<Track> own;
    Input<Track> other;
    SIMWEFT_FIELDS(own, other)
  };
  struct Out {
    Output<Track> contact;
    SIMWEFT_FIELDS(contact)
  };
  struct State {
    double range = 0;
    std::optional<Track> own;
    std::optional<Track> other;
    Duration left = never;
    SIMWEFT_FIELDS(range, own, other, left)
  };

  void validate() const;
  void init(State& s, Context& context) const;
  Duration time_advance(const State& s) const { return s.left; }
  void output(const State& s, Out& y, const Context& context) const;
  void internal(State& s) const { s = {}; }
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

/// A crew. Some time after an alarm, drawn evenly, it releases decoys and turns away from the threat.
struct Defence {
  Duration quickest = 10s;
  Duration slowest = 50s;
  SIMWEFT_FIELDS(quickest, slowest)

  struct In {
    Input<Track> own;
    Input<Track> alarm;
    SIMWEFT_FIELDS(own, alarm)
  };
  struct Out {
    Output<Track> release;
    Output<double, "rad"> course;
    SIMWEFT_FIELDS(release, course)
  };
  struct State {
    Track own;
    Track threat;
    Duration left = never;
    SIMWEFT_FIELDS(own, threat, left)
  };

  void validate() const;
  Duration time_advance(const State& s) const { return s.left; }
  void output(const State& s, Out& y, const Context& context) const;
  void internal(State& s) const { s.left = never; }
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

SIMWEFT_ENUM(Phase, stowed, running, ended)

/// A torpedo's decisions. Its motion is another model with the ports of Run, which reports at each multiple
/// of `sample` and takes the answering orders at the next.
///
/// It leaves its launcher on a collision course, and steers for the loudest body ahead. It sees through a
/// decoy once it is near. When it has lost what it was chasing, it circles.
struct Torpedo {
  Quantity<"m/s"> speed = 20;
  Quantity<"rad/s"> turn_rate = 10 * degree;
  Duration endurance = 220s;
  /// The standard deviation of its first course.
  Quantity<"rad"> aim_error = 3 * degree;
  /// How far it hears a noise of 1, and how far to each side.
  Quantity<"m"> hearing = 1200;
  Quantity<"rad"> cone = 60 * degree;
  Quantity<"m"> sees_through = 60;
  Duration sample = 1s;
  SIMWEFT_FIELDS(speed, turn_rate, endurance, aim_error, hearing, cone, sees_through, sample)

  struct In {
    Input<Track> launcher;
    /// The order to fire, with the target.
    Input<Track> fire;
    /// The ship has the id 0, and the decoys have others.
    Input<Track> sounds;
    Input<Track> hit;
    Input<double, "m"> ahead;
    Input<double, "m"> left;
    Input<double, "rad"> turned;
    SIMWEFT_FIELDS(launcher, fire, sounds, hit, ahead, left, turned)
  };
  struct Out {
    Output<double, "m/s"> speed;
    Output<double, "rad/s"> turn_rate;
    Output<Track> track;
    /// The id of each body that it turns to.
    Output<std::int64_t> chases;
    SIMWEFT_FIELDS(speed, turn_rate, track, chases)
  };
  struct Sound {
    Track track;
    bool dismissed = false;
    SIMWEFT_FIELDS(track, dismissed)
  };
  /// What it has yet to send.
  struct News {
    std::optional<double> speed;
    std::optional<double> turn_rate;
    std::optional<Track> track;
    std::optional<std::int64_t> chases;
    SIMWEFT_FIELDS(speed, turn_rate, track, chases)
  };
  struct State {
    Phase phase = Phase::stowed;
    /// Its launcher while it is stowed, and then itself at the launch.
    std::optional<Track> origin;
    std::optional<Track> target;
    std::vector<Sound> sounds;
    std::optional<std::int64_t> chased;
    double turn_rate = 0;
    News news;
    SIMWEFT_FIELDS(phase, origin, target, sounds, chased, turn_rate, news)
  };

  void validate() const;
  Duration time_advance(const State& s) const;
  void output(const State& s, Out& y) const;
  void internal(State& s) const { s.news = {}; }
  void external(State& s, Duration elapsed, const In& x, Context& context) const;

 private:
  void launch(State& s, Time time, Context& context) const;
  std::optional<Track> listen(State& s, const Track& self) const;
  void steer(State& s, const Track& self) const;
};

}  // namespace simweft::ship
