// The continuous models: plane kinematics, to be used as Hybrid<Vessel> and so on.

#pragma once

#include <array>
#include <vector>

#include "simweft/continuous/hybrid.hpp"
#include "simweft/models/ship/track.hpp"

namespace simweft::ship {

struct Pose {
  double x = 0;
  double y = 0;
  double heading = 0;
  SIMWEFT_FIELDS(x, y, heading)
};

/// Sails at a steady speed, and turns the shorter way to each ordered course.
struct Vessel {
  Quantity<"m"> x;
  Quantity<"m"> y;
  Quantity<"rad"> heading;
  Quantity<"m/s"> speed = 9;
  Quantity<"rad/s"> turn_rate = 2 * degree;
  Duration sample = 1s;
  SIMWEFT_FIELDS(x, y, heading, speed, turn_rate, sample)

  struct In {
    Input<double, "rad"> course;
    SIMWEFT_FIELDS(course)
  };
  /// At each sample, and at the end of a turn.
  struct Out {
    Output<Track> track;
    SIMWEFT_FIELDS(track)
  };
  struct State {
    Pose x;
    double course = 0;
    /// 1 to the left, -1 to the right, or 0.
    double rudder = 0;
    SIMWEFT_FIELDS(x, course, rudder)
  };

  void validate() const;
  void init(State& s) const { s.x = {x, y, heading}; }
  void derivatives(const State& s, Pose& rates) const;
  /// The turn is done.
  std::array<double, 1> guards(const State& s) const;
  void event(State& s, std::uint32_t /*guard*/) const { s.rudder = 0; }
  void input(State& s, const In& in) const;
  void output(const State& s, Out& out, const Moment& moment) const;
};

/// A release sets off one decoy for each of `angles`, which count from the releasing body's heading.
struct Decoys {
  std::vector<Quantity<"rad">> angles{0, 15 * degree};
  Quantity<"m/s"> speed = 6;
  double noise = 4;
  Duration endurance = 4min;
  Duration sample = 1s;
  SIMWEFT_FIELDS(angles, speed, noise, endurance, sample)

  /// Only the first release counts.
  struct In {
    Input<Track> release;
    SIMWEFT_FIELDS(release)
  };
  /// The ids count from 1.
  struct Out {
    Output<Track> track;
    SIMWEFT_FIELDS(track)
  };
  struct State {
    std::vector<Pose> x;
    Time end = never;
    bool running = false;
    SIMWEFT_FIELDS(x, end, running)
  };

  void validate() const;
  void init(State& s) const { s.x.resize(angles.size()); }
  void derivatives(const State& s, std::vector<Pose>& rates) const;
  /// They have run out.
  std::array<double, 1> guards(const State& s, double t) const {
    return {s.running ? s.end.seconds() - t : 1};
  }
  void event(State& s, std::uint32_t /*guard*/) const { s.running = false; }
  void input(State& s, const In& in, Context& context) const;
  void output(const State& s, Out& out, const Moment& moment) const;
};

/// A body's way in the frame of its start. Its ports are plain numbers, so an FMU can take its place.
struct Run {
  Duration sample = 1s;
  SIMWEFT_FIELDS(sample)

  struct In {
    Input<double, "m/s"> speed;
    Input<double, "rad/s"> turn_rate;
    SIMWEFT_FIELDS(speed, turn_rate)
  };
  struct Out {
    Output<double, "m"> ahead;
    Output<double, "m"> left;
    Output<double, "rad"> turned;
    SIMWEFT_FIELDS(ahead, left, turned)
  };
  struct State {
    Pose x;
    double speed = 0;
    double turn_rate = 0;
    SIMWEFT_FIELDS(x, speed, turn_rate)
  };

  void derivatives(const State& s, Pose& rates) const;
  void input(State& s, const In& in) const;
  void output(const State& s, Out& out, const Moment& moment) const;
};

}  // namespace simweft::ship
