#include "simweft/models/net.hpp"

#include "simweft/core/checks.hpp"
#include "simweft/models/net/market.hpp"
#include "simweft/models/net/plant.hpp"
#include "simweft/models/net/plume.hpp"

namespace simweft::net {

void Averager::validate() const { check_share("rate", rate); }
void Life::validate() const { check_share("density", density); }

void Breeder::validate() const {
  check_not_negative("birth_rate", birth_rate);
  check_not_negative("death_rate", death_rate);
}

void Breeder::init(State& /*state*/, Self<Breeder>& self) const {
  const double wait = self.random().exponential(1 / (birth_rate + death_rate));
  // What lies past the end of time never happens.
  const double left = (Duration::from_ns(never.ns() - 1) - self.now()).seconds();
  self.wake_after(wait < 0.99 * left ? seconds(wait) : never);
}

void Breeder::wake(State& state, Self<Breeder>& self) const {
  if (self.random().chance(death_rate / (birth_rate + death_rate))) return self.remove();
  self.clone();
  init(state, self);
}

void Breeder::born(State& state, Self<Breeder>& self) const {
  if (state.generation < INT64_MAX) ++state.generation;
  init(state, self);
}

void add_models(Registry& registry) {
  using network::add_component;
  add_component<Averager>(registry, "net.Averager", "moves its value towards the mean of its neighbours'");
  add_component<Breeder>(registry, "net.Breeder", "clones itself and dies at constant rates");
  add_component<Life>(registry, "net.Life", "a cell of the Game of Life, or of another rule of that family");
  add_component<Air>(registry, "net.Air", "a cell of a cloud that drifts with the wind and spreads");
  add_component<Evader>(registry, "net.Evader", "samples the air, and leaves a cloud across the wind");
  add_component<Shoot>(registry, "net.Shoot", "a piece of a plant, which grows and branches by cloning");
  add_component<Trader>(registry, "net.Trader", "makes, stocks or sells goods, and reorders what goes out");
}

}  // namespace simweft::net
