#include "simweft/models/aggregate/theatre.hpp"

#include <algorithm>
#include <cmath>

namespace simweft::aggregate {
namespace {

using Piece = Theatre::Piece;

/// What happens in the theatre at one time.
class Turn {
 public:
  Turn(const Theatre& theatre, Theatre::State& state, Context& context)
      : theatre_(theatre), s_(state), random_(context.random()) {
    s_.now = context.now();
  }

  void join(const Formation& formation) {
    const auto type = std::ranges::find(theatre_.types, formation.type, &TroopType::name);
    if (type == theatre_.types.end())
      throw Error(in_quotes(formation.name) + " has the unknown type " + in_quotes(formation.type));
    if (formation.men < 0) throw Error(in_quotes(formation.name) + " has a negative number of men");
    if (!s_.places.emplace(formation.name, s_.pieces.size()).second)
      throw Error(in_quotes(formation.name) + " joins twice");
    const auto side =
        static_cast<std::size_t>(std::ranges::find(s_.sides, formation.side) - s_.sides.begin());
    if (side == s_.sides.size()) s_.sides.push_back(formation.side);
    Piece& piece = s_.pieces.emplace_back(formation, type - theatre_.types.begin(), side, s_.now);
    pace(piece, formation.period);
    // It may come back with the period that it asked for before it left.
    piece.alerted = theatre_.alert > 0 && piece.is.period == theatre_.alert_period;
  }

  void leave(const std::string& name) {
    const std::size_t place = place_of(name);
    std::swap(s_.pieces[place], s_.pieces.back());
    s_.places[s_.pieces[place].is.name] = place;
    s_.places.erase(name);
    s_.pieces.pop_back();
  }

  Piece& piece(const std::string& name) { return s_.pieces[place_of(name)]; }

  void pace(Piece& piece, Duration period) const {
    if (period < 0s || period == never) throw Error(in_quotes(piece.is.name) + " has an impossible period");
    piece.is.period = period == 0s ? theatre_.period : period;
    schedule(piece);
  }

  /// The formations that are due act on the same picture, so their order gives none an advantage.
  void play() {
    std::vector<std::pair<Piece*, int>> losses;
    std::vector<std::pair<Piece*, double>> marches;
    for (Piece& piece : s_.pieces) {
      if (piece.due > s_.now) continue;
      const double span = (s_.now - std::exchange(piece.turned, s_.now)).seconds();
      schedule(piece);
      if (piece.is.men == 0) continue;
      const TroopType& type = theatre_.types[piece.type];
      const auto [enemy, distance] = nearest_enemy(piece);
      watch(piece, distance);
      if (type.kill_rate > 0 && distance <= type.range) {
        // Rounding at random keeps the mean, however short the period.
        const double kills = piece.is.men * type.kill_rate * span + random_.uniform();
        losses.emplace_back(enemy, static_cast<int>(std::min<double>(kills, enemy->is.men)));
      } else {
        // It must not pass through an enemy within one turn.
        marches.emplace_back(&piece, std::min(type.speed * span, distance - type.range / 2));
      }
    }
    for (const auto& [piece, length] : marches) march(*piece, length);
    for (const auto& [piece, killed] : losses) {
      piece->changed = piece->changed || killed > 0;
      piece->is.men -= std::min(killed, piece->is.men);
    }
    for (Piece& piece : s_.pieces) {
      if (std::exchange(piece.changed, false))
        s_.situations.push_back({piece.is.name, piece.is.men, piece.is.east, piece.is.north});
    }
  }

 private:
  std::size_t place_of(const std::string& name) const {
    const auto found = s_.places.find(name);
    if (found == s_.places.end()) throw Error(in_quotes(name) + " is not in the theatre");
    return found->second;
  }

  void schedule(Piece& piece) const {
    piece.due = piece.is.men == 0 ? never : piece.is.period * (s_.now.ns() / piece.is.period.ns() + 1);
  }

  /// Without one, the distance is infinite.
  std::pair<Piece*, double> nearest_enemy(const Piece& piece) {
    Piece* nearest = nullptr;
    double least = HUGE_VAL;
    for (Piece& other : s_.pieces) {
      if (other.side == piece.side || other.is.men == 0) continue;
      const double east = other.is.east - piece.is.east;
      const double north = other.is.north - piece.is.north;
      if (east * east + north * north >= least) continue;
      least = east * east + north * north;
      nearest = &other;
    }
    return {nearest, std::sqrt(least)};
  }

  void watch(Piece& piece, double distance) {
    const bool alerted = distance < theatre_.alert;
    if (std::exchange(piece.alerted, alerted) != alerted)
      s_.wishes.push_back({piece.is.name, alerted ? theatre_.alert_period : theatre_.period});
  }

  static void march(Piece& piece, double length) {
    Formation& is = piece.is;
    const double east = is.to_east.value_or(is.east);
    const double north = is.to_north.value_or(is.north);
    const double left = std::hypot(east - is.east, north - is.north);
    if (left == 0 || length <= 0) return;
    is.east = length < left ? is.east + (east - is.east) * length / left : east;
    is.north = length < left ? is.north + (north - is.north) * length / left : north;
    piece.changed = true;
  }

  const Theatre& theatre_;
  Theatre::State& s_;
  Random& random_;
};

}  // namespace

void Theatre::validate() const {
  for (const auto& [name, span] : {std::pair{"period", period}, {"alert_period", alert_period}}) {
    if (span <= 0s || span == never) throw ParameterError(name, "must be above zero, and finite");
  }
  if (!(alert >= 0)) throw ParameterError("alert", "must not be negative");
  if (types.empty()) throw ParameterError("types", "needs at least one row");
  for (const TroopType& type : types) {
    const std::string item = "types[" + std::to_string(&type - types.data()) + "]";
    if (std::ranges::count(types, type.name, &TroopType::name) > 1)
      throw ParameterError(item, "has " + in_quotes(type.name) + " twice");
    if (!(type.speed >= 0 && type.kill_rate >= 0 && type.range >= 0))
      throw ParameterError(item, "has " + in_quotes(type.name) + ", whose figures must not be negative");
  }
}

Duration Theatre::time_advance(const State& s) const {
  if (!s.situations.empty() || !s.wishes.empty()) return {};
  Time due = never;
  for (const Piece& piece : s.pieces) due = std::min(due, piece.due);
  return due == never ? never : due - s.now;
}

void Theatre::output(const State& s, Out& y) const {
  for (const Situation& situation : s.situations) y.situation.send(situation);
  for (const Pace& wish : s.wishes) y.wishes.send(wish);
}

void Theatre::internal(State& s, Context& context) const {
  s.situations.clear();
  s.wishes.clear();
  Turn(*this, s, context).play();
}

void Theatre::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  Turn turn(*this, s, context);
  // One that leaves has a last turn, up to now.
  for (const std::string& name : x.leave) turn.piece(name).due = s.now;
  turn.play();
  for (const std::string& name : x.leave) turn.leave(name);
  for (const Formation& formation : x.join) turn.join(formation);
  for (const Pace& pace : x.pace) turn.pace(turn.piece(pace.name), pace.period);
}

}  // namespace simweft::aggregate
