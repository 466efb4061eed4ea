#pragma once

#include <string>
#include <vector>

#include "simweft/bus/bus.hpp"
#include "support/reference_bus.hpp"

namespace simweft::test {

inline constexpr Time random_until = 30s;
inline constexpr std::uint64_t random_max_microsteps = 12;

/// A few simulators on a coarse grid of times, so that ties are the rule: with zero delays, links to
/// themselves, steps, integrals, and in some systems failures and endless loops. What each sends depends on
/// every input that it ever got, with its tag and its order. With `ranks` it is this rank's part of the same
/// system.
CouplingScheme random_system(std::uint64_t seed, const Ranks* ranks = nullptr);

/// A tracer's calls as lines of text.
struct TraceLog final : Tracer {
  explicit TraceLog(const CouplingScheme& scheme) : scheme(scheme) {}

  void delivered(Tag tag, const Link& link, Tag sent, const Value& value) override;
  void undelivered(Tag arrival, const Link& link, Tag sent, const Value& value) override;
  void dropped(Tag tag, Endpoint from, const Value& value) override;
  void stepped(Tag tag, std::uint32_t simulator, const Value& state) override;

  const CouplingScheme& scheme;
  std::vector<std::string> lines;
};

/// Everything in an outcome that is promised not to depend on how the run was made.
std::string summary(const Outcome& outcome);

}  // namespace simweft::test
