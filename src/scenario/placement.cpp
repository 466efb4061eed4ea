#include "simweft/mpi/placement.hpp"

#include <fmt/format.h>

#include "plan.hpp"
#include "simweft/core/encoding.hpp"

namespace simweft {
namespace {

/// Each rank reads the scenario by itself, and hosts may hold different copies of it.
void check_same_input(const SystemPlan& plan, Ranks& ranks) {
  const std::vector<std::string> hashes = share(ranks, input_fingerprint(plan));
  for (unsigned rank = 1; rank < ranks.size(); ++rank) {
    if (hashes[rank] == hashes.front()) continue;
    throw InputError({{plan.provenance.path},
                      fmt::format("ranks 0 and {} have read different scenarios or input files", rank),
                      "give every host the same files and arguments"});
  }
}

}  // namespace

std::string input_fingerprint(const SystemPlan& plan) {
  std::string input;
  encode(input, plan.provenance.scenario);
  for (const InputHash& file : plan.provenance.inputs) input += file.hash;
  return to_hex(hash_bytes(input));
}

std::vector<unsigned> place_simulators(const SystemPlan& plan, Ranks& ranks, Problems& problems) {
  check_same_input(plan, ranks);
  std::vector<std::optional<unsigned>> pinned;
  for (const SimulatorPlan& simulator : plan.simulators) {
    const bool exists = simulator.rank < ranks.size();
    pinned.push_back(simulator.rank && exists ? std::optional<unsigned>(*simulator.rank) : std::nullopt);
    if (exists) continue;
    problems.add(simulator.at,
                 fmt::format("{} has `rank = {}`, but the last rank is {}", simulator.name, *simulator.rank,
                             ranks.size() - 1),
                 fmt::format("start more with `mpirun -n {}`", *simulator.rank + 1));
  }

  std::vector<mpi::Tie> ties;
  for (const LinkPlan& link : plan.links) {
    const SimulatorPlan* from = owner_of(link.from.path, plan.simulators);
    const SimulatorPlan* to = owner_of(link.to.path, plan.simulators);
    if (from == nullptr || to == nullptr || !link.options) continue;
    ties.push_back({static_cast<std::size_t>(from - plan.simulators.data()),
                    static_cast<std::size_t>(to - plan.simulators.data()),
                    std::max({link.options->delay, link.options->period, to->step})});
  }
  return mpi::place(pinned, std::move(ties), ranks.size());
}

}  // namespace simweft
