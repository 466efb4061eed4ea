#include "simweft/models/wargame/battle.hpp"

#include "dispatcher.hpp"
#include "signals.hpp"
#include "umpire.hpp"
#include "unit.hpp"

namespace simweft::wargame {

void Battle::validate() const { [[maybe_unused]] const Roster checked(*this); }

void Battle::build(Parts<Battle>& parts) const {
  const auto roster = std::make_shared<const Roster>(*this);
  const auto umpire = parts.add("umpire", Umpire{roster});
  parts.link(parts.in.orders, umpire.in.orders);
  parts.link(parts.in.switches, umpire.in.switches);
  parts.link(umpire.out.units, parts.out.units);
  parts.link(umpire.out.losses, parts.out.losses);
  parts.link(umpire.out.blue_survival, parts.out.blue_survival);
  parts.link(umpire.out.red_survival, parts.out.red_survival);
  parts.link(umpire.out.refusals, parts.out.refusals);
  parts.link(umpire.out.radios, parts.out.radios);

  const auto signals = parts.add("signals", Signals{roster.get()});
  parts.link(parts.in.voice_heard, signals.in.heard);
  parts.link(parts.in.data_heard, signals.in.heard);
  parts.link(signals.out.voice, parts.out.voice);
  parts.link(signals.out.data, parts.out.data);

  std::vector<Input<Mail>> mailboxes;
  std::vector<Input<Sight>> eyes;
  for (UnitIndex index = 0; index < roster->size(); ++index) {
    const auto unit = parts.add((*roster)[index].id, Unit{{roster.get(), index}});
    parts.link(unit.out.move, umpire.in.moves);
    parts.link(unit.out.look, umpire.in.looks);
    parts.link(unit.out.shot, umpire.in.shots);
    parts.link(unit.out.salvo, umpire.in.salvos);
    parts.link(unit.out.call, signals.in.calls);
    mailboxes.push_back(unit.in.mail);
    eyes.push_back(unit.in.sight);
  }
  const Input<Mail> post = add_dispatchers(parts, "post", std::move(mailboxes));
  parts.link(umpire.out.mail, post);
  parts.link(signals.out.mail, post);
  parts.link(umpire.out.sights, add_dispatchers(parts, "view", std::move(eyes)));
}

}  // namespace simweft::wargame
