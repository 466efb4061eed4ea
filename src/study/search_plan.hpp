#pragma once

#include "amounts.hpp"
#include "laboratory.hpp"
#include "simweft/study/solve.hpp"

namespace simweft::study {

/// The `[solve]` table.
struct SearchPlan {
  Setting table;
  /// Without its answer. The amounts below are converted for it once the measure's unit is known.
  Solution asked;
  std::vector<Levels> cases{{}};
  Amount threshold;
  std::optional<Amount> if_null;

  /// What a run sets at one value in one case.
  Levels levels(double value, std::size_t case_number) const;
};

/// `scenario` must have the table.
SearchPlan read_search(const Setting& scenario, std::span<const Override> overrides, Problems& problems);

/// Completes the plan, and gives both ends of the range in each case. Throws an InputError with the problems
/// that show there.
std::vector<DesignPoint> prepare_search(SearchPlan& plan, Laboratory& laboratory);

}  // namespace simweft::study
