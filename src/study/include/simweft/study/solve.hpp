#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simweft/study/crossing.hpp"
#include "simweft/study/options.hpp"

namespace simweft::study {

struct Solution {
  /// The parameter, the measure and the target as they are written.
  std::string vary;
  std::string measure;
  std::string target;
  /// With the threshold in the measure's unit.
  Question question;
  /// A record of the values that each case sets.
  std::vector<Value> cases;
  /// Undecided if there is a failure.
  Crossing crossing;
  /// The runs in which the measure was null, and the number that stood in for it.
  std::uint64_t nulls = 0;
  std::optional<double> if_null;
  /// The replication that ended the search, by failing or by giving no value.
  std::optional<Failure> failure;
  /// The search's number in the results file, or 0 without one.
  std::int64_t analysis = 0;

  bool found() const { return crossing.verdict == Crossing::Verdict::found; }
};

/// Answers the scenario's `[solve]`. Throws an InputError before anything runs if the scenario has a problem
/// at either end of the range.
Solution solve(const ScenarioFile& file, std::span<const Override> overrides, const Options& options);

/// The answer in a few sentences.
std::string verdict(const Solution& solution);
/// What `simweft solve --json` prints.
Value describe(const Solution& solution);

}  // namespace simweft::study
