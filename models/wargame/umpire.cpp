#include "umpire.hpp"

#include <fmt/format.h>

namespace simweft::wargame {
namespace {

/// A round does no harm beyond this many radii, where its effect has fallen to 0.03%.
constexpr double reach_in_radii = 4;
constexpr double smallest_cell = 100;

const std::string& name_of(Side side) { return names_of<Side>()[static_cast<std::size_t>(side)]; }

/// The rulings of one transition.
class Rulings {
 public:
  Rulings(const Roster& roster, Umpire::State& state, Context& context)
      : roster_(roster), s_(state), random_(context.random()) {
    s_.now = context.now();
  }

  /// A unit that has just been released still says how far it got.
  void move(const Move& move) {
    Status& status = s_.pieces[move.unit].status;
    if (move.placing != status.placing || status.strength == 0 || move.to == status.at) return;
    if (status.active) own(move.unit).grid.move(move.unit, status.at, move.to);
    status.at = move.to;
    publish(move.unit);
  }

  void look(UnitIndex unit) {
    Umpire::Piece& piece = s_.pieces[unit];
    if (!piece.status.active) return;
    const double range = roster_[unit].type->sight;
    const auto nearer = [](const Contact& a, const Contact& b) {
      return std::tie(a.distance, a.unit) < std::tie(b.distance, b.unit);
    };
    Sight sight{.to = unit};
    enemy(unit).grid.search(piece.status.at, range, [&](const Contact& contact) {
      if (sight.count == sight.nearest.size() && !nearer(contact, sight.nearest.back())) return;
      if (contact.distance > range * roster_[contact.unit].type->signature) return;
      if (sight.count < sight.nearest.size()) ++sight.count;
      std::size_t place = sight.count - 1;
      for (; place > 0 && nearer(contact, sight.nearest[place - 1]); --place)
        sight.nearest[place] = sight.nearest[place - 1];
      sight.nearest[place] = contact;
    });
    if (std::exchange(piece.saw, sight.count > 0) || sight.count > 0) s_.outbox.sights.push_back(sight);
  }

  void shoot(const Shot& shot) {
    if (s_.pieces[shot.target].status.active) kill(shot.target, 1, shot.unit, Weapon::rifle);
  }

  void launch(const Salvo& salvo) {
    if (!reaches(salvo.unit, salvo.aim)) return;
    const double flight = distance(s_.pieces[salvo.unit].status.at, salvo.aim) / roster_.doctrine.shell_speed;
    s_.in_flight.emplace(s_.now + seconds(flight), salvo);
  }

  void land(const Salvo& salvo) {
    const UnitType& guns = *roster_[salvo.unit].type;
    std::map<UnitIndex, double> spared;
    for (int round = 0; round < guns.rounds; ++round) {
      const Point impact{random_.normal(salvo.aim.x, guns.dispersion),
                         random_.normal(salvo.aim.y, guns.dispersion)};
      enemy(salvo.unit).grid.search(impact, reach_in_radii * guns.radius, [&](const Contact& contact) {
        const double radii = contact.distance / guns.radius;
        spared.try_emplace(contact.unit, 1).first->second *=
            1 - guns.lethality * std::exp(-radii * radii / 2);
      });
    }
    for (const auto& [unit, chance] : spared) {
      int killed = 0;
      for (int soldier = 0; soldier < s_.pieces[unit].status.strength; ++soldier)
        killed += !random_.chance(chance);
      if (killed > 0) kill(unit, killed, salvo.unit, Weapon::shell);
    }
  }

  void obey(const Order& order) {
    const UnitIndex unit = roster_.find(order.unit);
    if (const char* reason = objection(unit, order))
      return s_.outbox.refusals.push_back({order.unit, reason});
    s_.outbox.mail.push_back({unit, Directive{order.task, {order.x.value_or(0), order.y.value_or(0)}}});
  }

  void apply(const Switch& change) {
    const UnitIndex unit = roster_.find(change.id);
    if (unit == nobody) throw Error(fmt::format("a switch names {}, which is no unit", in_quotes(change.id)));
    Status status = s_.pieces[unit].status;
    if (change.action != SwitchAction::release) status.period = change.period.value_or(status.period);
    if (change.action == SwitchAction::take) {
      status.strength = change.strength.value_or(status.strength);
      status.at = {change.x.value_or(status.at.x), change.y.value_or(status.at.y)};
      ++status.placing;
    }
    if (status.period == never || status.period < 0s || status.strength < 0 ||
        status.strength > max_strength || !is_on_map(status.at)) {
      throw Error(
          fmt::format("a switch gives {} an impossible strength, position or period", in_quotes(change.id)));
    }
    // Where the system sets no period, it says zero.
    if (status.period == 0s) status.period = roster_.period;
    if (change.action != SwitchAction::pace) s_.pieces[unit].dormant = change.action == SwitchAction::release;
    set(unit, status);
    if (change.action == SwitchAction::take) publish(unit);
    if (change.action == SwitchAction::release && roster_[unit].has_radio) publish(unit);
  }

  /// Changes a unit's status, and tells the unit.
  void set(UnitIndex unit, Status status) {
    Umpire::Piece& piece = s_.pieces[unit];
    Umpire::Force& force = own(unit);
    status.active = !piece.dormant && status.strength > 0;
    if (piece.status.active) force.grid.erase(unit, piece.status.at);
    if (status.active) force.grid.insert(unit, status.at);
    force.strength += status.strength - piece.status.strength;
    force.changed = force.changed || status.strength != piece.status.strength;
    piece.status = status;
    s_.outbox.mail.push_back({unit, status});
  }

  void publish(UnitIndex unit) {
    if (!std::exchange(s_.pieces[unit].changed, true)) s_.outbox.changed.push_back(unit);
  }

  Umpire::Force& own(UnitIndex unit) { return s_.forces[static_cast<std::size_t>(roster_[unit].side)]; }

 private:
  Umpire::Force& enemy(UnitIndex unit) { return s_.forces[1 - static_cast<std::size_t>(roster_[unit].side)]; }

  bool reaches(UnitIndex unit, Point place) const {
    return distance(s_.pieces[unit].status.at, place) <= roster_[unit].type->gun_range;
  }

  void kill(UnitIndex unit, int killed, UnitIndex by, Weapon weapon) {
    Status status = s_.pieces[unit].status;
    status.strength -= killed;
    set(unit, status);
    publish(unit);
    s_.outbox.losses.push_back(
        {roster_[unit].id, name_of(roster_[unit].side), killed, roster_[by].id, weapon});
  }

  /// Null if the order can be carried out.
  const char* objection(UnitIndex unit, const Order& order) const {
    if (unit == nobody) return "there is no such unit";
    if (s_.pieces[unit].dormant) return "it is dormant";
    if (!s_.pieces[unit].status.active) return "it is destroyed";
    if (order.task == Task::halt) return nullptr;
    if (!order.x || !order.y || !is_on_map({*order.x, *order.y})) return "the order needs a place on the map";
    if (order.task == Task::move) return roster_[unit].type->speed > 0 ? nullptr : "it cannot move";
    if (roster_[unit].type->gun_range == 0) return "it has no guns";
    return reaches(unit, {*order.x, *order.y}) ? nullptr : "the place is out of its range";
  }

  const Roster& roster_;
  Umpire::State& s_;
  Random& random_;
};

}  // namespace

void Umpire::init(State& s, Context& context) const {
  Rulings rulings(*roster, s, context);
  for (Force& force : s.forces) force.grid = Grid(roster->size(), std::max(roster->sight(), smallest_cell));
  s.pieces.resize(roster->size());
  for (UnitIndex unit = 0; unit < roster->size(); ++unit) {
    const Roster::Unit& row = (*roster)[unit];
    s.pieces[unit].status = {.strength = row.strength, .at = row.start, .period = roster->period};
    rulings.own(unit).first_strength = rulings.own(unit).strength += row.strength;
    if (!roster->dormant) rulings.apply({.id = row.id});
  }
}

Duration Umpire::time_advance(const State& s) const {
  const Outbox& box = s.outbox;
  if (!s.started || !box.changed.empty() || !box.mail.empty() || !box.sights.empty() || !box.refusals.empty())
    return {};
  return s.in_flight.empty() ? never : s.in_flight.begin()->first - s.now;
}

void Umpire::output(const State& s, Out& y) const {
  const auto send_radio = [&](UnitIndex unit) {
    const Status& status = s.pieces[unit].status;
    if ((*roster)[unit].has_radio)
      y.radios.send({(*roster)[unit].id, status.at.x, status.at.y, status.active ? roster->tx_power : 0});
  };
  // A dormant unit may be called, so the network must know of its radio too.
  for (UnitIndex unit = 0; !s.started && roster->dormant && unit < roster->size(); ++unit) send_radio(unit);
  for (const UnitIndex unit : s.outbox.changed) {
    const Status& status = s.pieces[unit].status;
    y.units.send(
        {(*roster)[unit].id, name_of((*roster)[unit].side), status.strength, status.at.x, status.at.y});
    send_radio(unit);
  }
  for (const Mail& mail : s.outbox.mail) y.mail.send(mail);
  for (const Sight& sight : s.outbox.sights) y.sights.send(sight);
  for (const Loss& loss : s.outbox.losses) y.losses.send(loss);
  for (const Refusal& refusal : s.outbox.refusals) y.refusals.send(refusal);
  for (const Side side : {Side::blue, Side::red}) {
    const Force& force = s.forces[static_cast<std::size_t>(side)];
    if (!force.changed || force.first_strength == 0) continue;
    (side == Side::blue ? y.blue_survival : y.red_survival)
        .send(static_cast<double>(force.strength) / static_cast<double>(force.first_strength));
  }
}

void Umpire::internal(State& s, Context& context) const {
  s.started = true;
  for (const UnitIndex unit : s.outbox.changed) s.pieces[unit].changed = false;
  for (Force& force : s.forces) force.changed = false;
  for_each_field(s.outbox, [](const std::string& /*name*/, auto& list) { list.clear(); });
  Rulings rulings(*roster, s, context);
  while (!s.in_flight.empty() && s.in_flight.begin()->first <= s.now)
    rulings.land(s.in_flight.extract(s.in_flight.begin()).mapped());
}

void Umpire::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  Rulings rulings(*roster, s, context);
  for (const Move& move : x.moves) rulings.move(move);
  for (const Shot& shot : x.shots) rulings.shoot(shot);
  for (const Salvo& salvo : x.salvos) rulings.launch(salvo);
  for (const Switch& change : x.switches) rulings.apply(change);
  for (const Order& order : x.orders) rulings.obey(order);
  for (const Look& look : x.looks) rulings.look(look.unit);
}

}  // namespace simweft::wargame
