#pragma once

#include <vector>

#include "simweft/core/error.hpp"

namespace simweft {

/// Several faults in a model's parameters. To whoever catches a ParameterError, it is the first of them.
class ParameterErrors : public ParameterError {
 public:
  explicit ParameterErrors(std::vector<ParameterError> all)
      : ParameterError(all.at(0)), all_(std::move(all)) {}
  const std::vector<ParameterError>& all() const { return all_; }

 private:
  std::vector<ParameterError> all_;
};

/// Gathers the faults of a long parameter, such as the rows of a table, so that the user sees the first 20 at
/// once.
class Refusals {
 public:
  /// Calls `check`, and keeps a ParameterError from it. Throws all that it has once there are enough.
  template <class Check>
  void attempt(Check&& check) {
    constexpr std::size_t enough = 20;
    try {
      check();
    } catch (const ParameterError& error) {
      found_.push_back(error);
      if (found_.size() >= enough) throw_if_any();
    }
  }

  void throw_if_any() const {
    if (!found_.empty()) throw ParameterErrors(found_);
  }

 private:
  std::vector<ParameterError> found_;
};

}  // namespace simweft
