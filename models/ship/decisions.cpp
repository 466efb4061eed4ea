#include "simweft/models/ship/decisions.hpp"

#include <algorithm>

#include "simweft/core/checks.hpp"

namespace simweft::ship {
namespace {

/// How long it takes until two bodies, whose tracks are of one time, are `range` apart.
Duration time_to_close(const Track& own, const Track& other, double range) {
  const double x = other.x - own.x;
  const double y = other.y - own.y;
  const double speed_x = other.speed_x() - own.speed_x();
  const double speed_y = other.speed_y() - own.speed_y();
  const double outside = x * x + y * y - range * range;
  if (outside <= 0) return {};
  const double closing = -(x * speed_x + y * speed_y);
  const double discriminant = closing * closing - (speed_x * speed_x + speed_y * speed_y) * outside;
  if (closing <= 0 || discriminant < 0) return never;
  const double span = outside / (closing + std::sqrt(discriminant));
  constexpr double century = 3.2e9;
  return span < century ? seconds(span) : never;
}

void end_run(Torpedo::State& s) {
  s.phase = Phase::ended;
  s.news.speed = s.news.turn_rate = 0;
}

}  // namespace

void Proximity::validate() const {
  check_not_negative("range", range);
  if (!(spread >= 0 && spread <= 1)) throw ParameterError("spread", "must be from 0 to 1");
}

void Proximity::init(State& s, Context& context) const {
  s.range = range * context.random().uniform(1 - spread, 1 + spread);
}

void Proximity::output(const State& s, Out& y, const Context& context) const {
  y.contact.send(s.other->at(context.now()));
}

void Proximity::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  for (const Track& track : x.own) s.own = track;
  for (const Track& track : x.other) s.other = track;
  const bool watching = s.range > 0 && s.own && s.own->running && s.other && s.other->running;
  s.left = watching ? time_to_close(s.own->at(context.now()), s.other->at(context.now()), s.range) : never;
}

void Defence::validate() const {
  check_not_negative("quickest", quickest.seconds());
  if (slowest < quickest || slowest.is_never()) {
    throw ParameterError("slowest", "must be finite and not below `quickest`");
  }
}

void Defence::output(const State& s, Out& y, const Context& context) const {
  const Track own = s.own.at(context.now());
  y.release.send(own);
  y.course.send(s.threat.at(context.now()).direction_to(own));
}

void Defence::external(State& s, Duration elapsed, const In& x, Context& context) const {
  s.left -= elapsed;
  for (const Track& track : x.own) s.own = track;
  for (const Track& track : x.alarm) {
    s.threat = track;
    if (s.left.is_never()) s.left = quickest + (slowest - quickest) * context.random().uniform();
  }
}

void Torpedo::validate() const {
  check_positive("speed", speed);
  check_not_negative("turn_rate", turn_rate);
  check_positive("endurance", endurance.seconds());
  check_not_negative("aim_error", aim_error);
  check_not_negative("hearing", hearing);
  check_not_negative("cone", cone);
  check_not_negative("sees_through", sees_through);
  check_positive("sample", sample.seconds());
}

Duration Torpedo::time_advance(const State& s) const {
  return s.news.speed || s.news.track ? Duration{} : never;
}

void Torpedo::output(const State& s, Out& y) const {
  if (s.news.speed) y.speed.send(*s.news.speed);
  if (s.news.turn_rate) y.turn_rate.send(*s.news.turn_rate);
  if (s.news.track) y.track.send(*s.news.track);
  if (s.news.chases) y.chases.send(*s.news.chases);
}

void Torpedo::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  for (const Track& track : x.sounds) {
    const auto known =
        std::ranges::find(s.sounds, track.id, [](const Sound& sound) { return sound.track.id; });
    (known == s.sounds.end() ? s.sounds.emplace_back() : *known).track = track;
  }
  const Time reported = Time::from_ns(context.now().ns() - context.now().ns() % sample.ns());
  if (s.phase == Phase::stowed) {
    for (const Track& track : x.launcher) s.origin = track;
    for (const Track& track : x.fire) s.target = track;
    if (s.origin && s.target && !x.ahead.empty()) launch(s, reported + sample, context);
    return;
  }
  if (s.phase == Phase::ended) return;
  if (!x.hit.empty()) {
    end_run(s);
    s.news.track = x.hit.begin()->at(context.now());
    s.news.track->running = false;
    return;
  }
  if (x.ahead.empty() || x.left.empty() || x.turned.empty()) return;
  Track self = *s.origin;
  self.time = reported;
  self.x += *x.ahead.begin() * std::cos(self.heading) - *x.left.begin() * std::sin(self.heading);
  self.y += *x.ahead.begin() * std::sin(self.heading) + *x.left.begin() * std::cos(self.heading);
  self.heading = wrapped(self.heading + *x.turned.begin());
  self.running = reported - s.origin->time < endurance;
  s.news.track = self;
  self.running ? steer(s, self) : end_run(s);
}

void Torpedo::launch(State& s, Time time, Context& context) const {
  Track self = s.origin->at(time);
  const Track target = s.target->at(time);
  // On a collision course, both cross the line of sight at the same speed.
  const double sight = self.direction_to(target);
  const double lead =
      std::asin(std::clamp(target.speed * std::sin(target.heading - sight) / speed, -1.0, 1.0));
  self.heading = sight + lead + aim_error * context.random().normal(0, 1);
  self.speed = speed;
  s.origin = self;
  s.phase = Phase::running;
  s.news.speed = speed;
}

std::optional<Track> Torpedo::listen(State& s, const Track& self) const {
  std::optional<Track> loudest;
  double nearest = hearing;
  for (Sound& sound : s.sounds) {
    const Track other = sound.track.at(self.time);
    const double distance = self.distance_to(other);
    if (other.id != 0 && distance < sees_through) sound.dismissed = true;
    if (sound.dismissed || !other.running) continue;
    // The distance at which a noise of 1 would sound as loud.
    const double apparent = distance / std::sqrt(other.noise);
    if (apparent < nearest && std::abs(wrapped(self.direction_to(other) - self.heading)) <= cone) {
      nearest = apparent;
      loudest = other;
    }
  }
  return loudest;
}

void Torpedo::steer(State& s, const Track& self) const {
  double rate = s.chased ? turn_rate.value : 0;
  if (const std::optional<Track> heard = listen(s, self)) {
    if (std::exchange(s.chased, heard->id) != heard->id) s.news.chases = heard->id;
    // Until this order takes effect, the last one holds.
    Track soon = self.at(self.time + sample);
    soon.heading += s.turn_rate * sample.seconds();
    const double turn = wrapped(soon.direction_to(heard->at(soon.time + sample)) - soon.heading);
    rate = std::clamp(turn / sample.seconds(), -turn_rate, turn_rate.value);
  }
  if (std::exchange(s.turn_rate, rate) != rate) s.news.turn_rate = rate;
}

}  // namespace simweft::ship
