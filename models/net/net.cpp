#include "simweft/models/net.hpp"

namespace simweft::net {
namespace {

void check_share(const char* name, double share) {
  if (!(share >= 0 && share <= 1)) throw ParameterError(name, "must be between 0 and 1");
}

void check_rate(const char* name, double rate) {
  if (!(rate >= 0 && std::isfinite(rate))) throw ParameterError(name, "must be finite and not negative");
}

}  // namespace

void Averager::validate() const { check_share("rate", rate); }
void Life::validate() const { check_share("density", density); }

void Breeder::validate() const {
  check_rate("birth_rate", birth_rate);
  check_rate("death_rate", death_rate);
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
  ++state.generation;
  init(state, self);
}

void add_models(Registry& registry) {
  using network::add_component;
  add_component<Averager>(registry, "net.Averager", "moves its value towards the mean of its neighbours'");
  add_component<Breeder>(registry, "net.Breeder", "clones itself and dies at constant rates");
  add_component<Life>(registry, "net.Life", "a cell of the Game of Life, or of another rule of that family");
}

}  // namespace simweft::net
