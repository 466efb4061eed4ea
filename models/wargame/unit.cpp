#include "unit.hpp"

namespace simweft::wargame {

void Unit::build(Parts<Unit>& parts) const {
  const UnitType& type = self.type();
  const auto command = parts.add("command", Command{self});
  parts.link(parts.in.mail, command.in.mail);
  parts.link(command.out.call, parts.out.call);
  const auto add = [&](std::string_view name, const auto& model) {
    const auto part = parts.add(name, model);
    parts.link(command.out.status, part.in.status);
    return part;
  };

  if (type.sight > 0) {
    const auto detection = add("detection", Detection{self});
    parts.link(detection.out.look, parts.out.look);
    parts.link(parts.in.sight, detection.in.sight);
    parts.link(detection.out.noticed, command.in.noticed);
  }
  if (type.speed > 0) {
    const auto manoeuvre = add("manoeuvre", Manoeuvre{self});
    parts.link(command.out.course, manoeuvre.in.course);
    parts.link(manoeuvre.out.move, parts.out.move);
  }
  if (type.kill_rate > 0) {
    const auto combat = add("combat", Combat{self});
    parts.link(command.out.target, combat.in.target);
    parts.link(combat.out.shot, parts.out.shot);
  }
  if (type.gun_range > 0) {
    const auto guns = add("fire_support", FireSupport{self});
    parts.link(command.out.mission, guns.in.mission);
    parts.link(guns.out.salvo, parts.out.salvo);
  }
}

}  // namespace simweft::wargame
