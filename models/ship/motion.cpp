#include "simweft/models/ship/motion.hpp"

#include "simweft/core/checks.hpp"

namespace simweft::ship {
namespace {

Pose pose_rates(const Pose& pose, double speed, double turn_rate) {
  return {speed * std::cos(pose.heading), speed * std::sin(pose.heading), turn_rate};
}

}  // namespace

void Vessel::validate() const {
  check_not_negative("speed", speed);
  check_not_negative("turn_rate", turn_rate);
}

void Vessel::derivatives(const State& s, Pose& rates) const {
  rates = pose_rates(s.x, speed, s.rudder * turn_rate);
}

std::array<double, 1> Vessel::guards(const State& s) const {
  return {s.rudder == 0 ? 1 : s.rudder * (s.course - s.x.heading)};
}

void Vessel::input(State& s, const In& in) const {
  for (const double course : in.course) {
    const double turn = wrapped(course - s.x.heading);
    s.course = s.x.heading + turn;
    s.rudder = turn == 0 ? 0 : std::copysign(1, turn);
  }
}

void Vessel::output(const State& s, Out& out, const Moment& moment) const {
  out.track.send(
      {.time = moment.time, .x = s.x.x, .y = s.x.y, .heading = wrapped(s.x.heading), .speed = speed});
}

void Decoys::validate() const {
  check_not_negative("speed", speed);
  check_not_negative("noise", noise);
  check_positive("endurance", endurance.seconds());
}

void Decoys::derivatives(const State& s, std::vector<Pose>& rates) const {
  for (std::size_t i = 0; i < rates.size() && s.running; ++i) rates[i] = pose_rates(s.x[i], speed, 0);
}

void Decoys::input(State& s, const In& in, Context& context) const {
  if (!s.end.is_never()) return;
  const Track from = in.release.begin()->at(context.now());
  for (std::size_t i = 0; i < angles.size(); ++i)
    s.x[i] = {from.x, from.y, wrapped(from.heading + angles[i])};
  s.end = context.now() + endurance;
  s.running = true;
}

void Decoys::output(const State& s, Out& out, const Moment& moment) const {
  if (!s.running && moment.events.empty()) return;
  std::int64_t id = 0;
  for (const Pose& pose : s.x) {
    out.track.send({++id, moment.time, pose.x, pose.y, pose.heading, speed, noise, s.running});
  }
}

void Run::derivatives(const State& s, Pose& rates) const { rates = pose_rates(s.x, s.speed, s.turn_rate); }

void Run::input(State& s, const In& in) const {
  for (const double speed : in.speed) s.speed = speed;
  for (const double rate : in.turn_rate) s.turn_rate = rate;
}

void Run::output(const State& s, Out& out, const Moment& /*moment*/) const {
  out.ahead.send(s.x.x);
  out.left.send(s.x.y);
  out.turned.send(s.x.heading);
}

}  // namespace simweft::ship
