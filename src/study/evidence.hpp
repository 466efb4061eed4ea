#pragma once

#include <limits>
#include <map>
#include <set>
#include <vector>

#include "simweft/study/crossing.hpp"

namespace simweft::study {

/// Which side of the target a mean is on.
enum class Side : std::uint8_t { open, meets, misses };

/// The responses that a search has seen, and what they say about each value. Values are known by their
/// position in rising order.
///
/// A verdict has two strengths. The side, from a sequential t test, steers the search. Only a side that is
/// certain bounds the answer: it must also survive one more response as adverse as any seen nearby, which
/// guards against rare outcomes and skewed noise, where a few runs that agree prove little.
class Evidence {
 public:
  Evidence(const Target& target, std::size_t cases) : target_(target), cases_(cases) {}

  /// The position of `value`, which is added if it is new.
  std::size_t point_at(double value);
  void add(const Trial& trial, double response);

  std::size_t size() const { return points_.size(); }
  double value(std::size_t point) const { return points_[point].value; }
  /// The most runs that a case has had there.
  std::uint64_t runs(std::size_t point) const;

  /// A value meets the target if every case does, and misses it if any does.
  Side side(std::size_t point) const;
  bool certain(std::size_t point) const;
  /// The next runs that would tell more about that value.
  std::vector<Trial> next_trials(std::size_t point) const;

  /// The case that is furthest from meeting the target there, and by how much its mean does meet it.
  std::size_t worst_case(std::size_t point) const;
  double margin(std::size_t point) const { return margin(sample(point, worst_case(point)).responses); }
  /// The variance of that case's responses.
  double variance(std::size_t point) const;
  /// The standard errors that settle a long test.
  double critical_errors() const { return critical(1000); }

  /// Whether some case's mean plainly rises and falls.
  bool turns() const;
  std::vector<Crossing::Visit> path() const;

 private:
  struct Sample {
    Moments responses;
    double least = std::numeric_limits<double>::infinity();
    double most = -std::numeric_limits<double>::infinity();
  };
  struct Point {
    double value = 0;
    std::size_t order = 0;
    std::vector<Sample> cases;
  };
  struct Case {
    /// Its first three different responses.
    std::set<double> outcomes;
    /// Whether two replications at one value have differed.
    bool noisy = false;
  };

  const Sample& sample(std::size_t point, std::size_t number) const { return points_[point].cases[number]; }
  double margin(const Moments& responses) const;
  double critical(std::uint64_t count) const;
  Side test(const Moments& responses) const;
  Side side(std::size_t point, std::size_t number) const;
  bool certain(std::size_t point, std::size_t number) const;
  bool survives_adverse(std::size_t point, std::size_t number) const;
  bool turns(std::size_t number) const;

  Target target_;
  std::vector<Case> cases_;
  std::vector<Point> points_;
  mutable std::map<std::uint64_t, double> critical_;
};

}  // namespace simweft::study
