#include "simweft/models/ship.hpp"

#include "simweft/devs/registry.hpp"
#include "simweft/models/ship/decisions.hpp"
#include "simweft/models/ship/motion.hpp"

namespace simweft::ship {

void add_models(Registry& registry) {
  registry.add<Hybrid<Vessel>>("ship.Vessel", "Sails at a steady speed, and turns to the ordered course.");
  registry.add<Hybrid<Decoys>>("ship.Decoys", "Noise makers that run straight from where they are released.");
  registry.add<Hybrid<Run>>("ship.Run",
                            "A body's way from its start, at the ordered speed and rate of turn.");
  registry.add<Proximity>("ship.Proximity", "Reports the moment at which another body comes within a range.");
  registry.add<Defence>("ship.Defence", "Answers an alarm with decoys and a turn away.");
  registry.add<Torpedo>("ship.Torpedo", "Aims at a target, then steers for the loudest body that it hears.");
}

}  // namespace simweft::ship
