#pragma once

#include <map>

#include "journal.hpp"
#include "simweft/study/study.hpp"

namespace simweft::study {

/// The replications of one design point. What it tells does not depend on the order in which they came.
class Sample {
 public:
  void add(std::uint64_t number, const Replication& replication);

  /// It must hold every replication below this number when it is asked anything.
  std::uint64_t size() const { return size_; }
  /// The causes, by replication.
  const std::map<std::uint64_t, std::string>& failures() const { return failures_; }

  /// By the measures' names, and a measure's groups as the runs list them.
  std::vector<Estimate> estimates() const;
  /// Its measures minus those of `baseline` that have the same name and unit. The positions are left at 0.
  Summary::Difference minus(const Sample& baseline) const;

 private:
  struct Column {
    std::string unit;
    /// The first replication that has it, and its position there.
    std::pair<std::uint64_t, std::size_t> first;
    /// By replication; NaN for none.
    std::vector<double> values;

    double at(std::uint64_t number) const;
  };
  using Columns = std::map<std::string, Column>;

  std::vector<const Columns::value_type*> ordered() const;

  Columns columns_;
  std::map<std::uint64_t, std::string> failures_;
  std::uint64_t size_ = 0;
};

/// `{mean, low, high, n}`, with a 95% Student's t interval.
std::vector<Field> describe_mean(const Moments& values);

}  // namespace simweft::study
