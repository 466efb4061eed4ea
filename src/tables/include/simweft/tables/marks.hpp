#pragma once

#include <array>

#include "simweft/core/error.hpp"

namespace simweft {

/// Finds numbers such as -9999 that stand for a missing value although nobody said so. It goes by the numbers
/// of one column: -99 is a mark among depths of rain, but not among levels of -90 and -105 dBm.
class MarkSurvey {
 public:
  void add(double number);
  /// Whether `number` is one of the usual marks, and lies well beyond all that were added and are not.
  bool suspects(double number) const;

 private:
  /// The greatest size of a positive and of a negative number.
  std::array<double, 2> reach_{};
};

/// What to tell the user of a number that MarkSurvey suspects.
Error suspected_mark(double number);

}  // namespace simweft
