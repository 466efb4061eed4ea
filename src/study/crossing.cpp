#include "simweft/study/crossing.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "evidence.hpp"

namespace simweft::study {
namespace {

using Verdict = Crossing::Verdict;

/// The range is first tried at the ends of this many equal parts, and of twice as many if no crossing shows.
constexpr int first_parts = 4;
/// The share of the runs after which the bounds are made certain before the bracket is narrowed any further.
constexpr double share_for_narrowing = 0.8;
/// One in this many runs is kept back, for a search that the others do not finish.
constexpr std::uint64_t reserve = 10;
/// The runs that a value inside the range gets to show a second crossing.
constexpr std::uint64_t most_for_doubt = 50;

/// Two values on opposite sides of the target, with only open ones between them.
struct Bracket {
  std::size_t low = 0;
  std::size_t high = 0;
};

/// A straight line through the margins in a bracket, over positions in the range.
struct Line {
  double root = 0;
  /// How far from the root the margin equals one run's standard deviation.
  double blur = 0;
};

class Seeker {
 public:
  Seeker(const Question& question, const Respond& respond)
      : question_(question),
        range_(question.range),
        respond_(respond),
        seen_(question.target, question.cases) {}

  Crossing seek() {
    const std::uint64_t limit =
        std::max(least_runs(question_.cases), question_.max_runs - question_.max_runs / reserve);
    std::vector<double> values = grid(first_parts);
    while (!values.empty() && sample(values, limit)) values = choose();
    while (!values.empty() && sample(values = cheapest_gain(), question_.max_runs)) {
    }
    return conclude();
  }

 private:
  double position(std::size_t point) const { return range_.position(seen_.value(point)); }

  /// The values of an even grid that have not been tried.
  std::vector<double> grid(int parts) const {
    std::set<double> values;
    for (int i = 0; i <= parts; ++i) {
      values.insert(range_.round_value(static_cast<double>(i) / parts, i % parts == 0 ? 0 : 0.02));
    }
    for (std::size_t point = 0; point < seen_.size(); ++point) values.erase(seen_.value(point));
    return {values.begin(), values.end()};
  }

  /// Makes more runs at each of the values, or returns false if the search would then have over `limit`.
  bool sample(const std::vector<double>& values, std::uint64_t limit) {
    Evidence next = seen_;
    std::vector<Trial> trials;
    for (const double value : values)
      std::ranges::copy(next.next_trials(next.point_at(value)), std::back_inserter(trials));
    if (ended_ || trials.empty() || runs_ + trials.size() > limit) return false;
    const std::vector<double> responses = respond_(trials);
    runs_ += trials.size();
    ended_ = responses.empty();
    if (ended_) return false;
    for (std::size_t i = 0; i < trials.size(); ++i) next.add(trials[i], responses[i]);
    seen_ = std::move(next);
    return true;
  }

  /// Each place where the side changes, among the values that have one or among those that are certain.
  std::vector<Bracket> brackets(bool only_certain) const {
    std::vector<Bracket> found;
    std::optional<std::size_t> last;
    for (std::size_t point = 0; point < seen_.size(); ++point) {
      if (seen_.side(point) == Side::open || (only_certain && !seen_.certain(point))) continue;
      if (last && seen_.side(*last) != seen_.side(point)) found.push_back({*last, point});
      last = point;
    }
    return found;
  }

  /// Of those that are not yet certain, the one with the fewest runs; or none.
  std::vector<double> least_sure(std::vector<std::size_t> points) const {
    std::erase_if(points, [&](std::size_t point) { return seen_.certain(point); });
    if (points.empty()) return {};
    return {seen_.value(std::ranges::min(points, {}, [&](std::size_t point) { return seen_.runs(point); }))};
  }

  /// The values to try next; none when the search is over.
  std::vector<double> choose() const {
    const std::vector<Bracket> found = brackets(false);
    if (found.empty()) return look_for_crossing();
    if (found.size() > 1) return least_sure({found[0].low, found[0].high, found[1].low, found[1].high});
    const Bracket bracket = found.front();
    if (std::vector<double> doubt = least_sure(contrary(bracket)); !doubt.empty()) return doubt;
    const bool done = is_precise(bracket);
    if (done || static_cast<double>(runs_) > share_for_narrowing * static_cast<double>(question_.max_runs)) {
      std::vector<double> bound = least_sure({bracket.low, bracket.high});
      if (done || !bound.empty()) return bound;
    }
    return {bracket.high == bracket.low + 1 ? middle(bracket) : beside_root(bracket)};
  }

  /// The open values outside the bracket whose means lie on the wrong side, and so hint at a second crossing.
  std::vector<std::size_t> contrary(Bracket bracket) const {
    std::vector<std::size_t> points;
    for (std::size_t point = 0; point < seen_.size(); ++point) {
      if ((point >= bracket.low && point <= bracket.high) || seen_.runs(point) >= most_for_doubt) continue;
      const bool should_meet = seen_.side(point < bracket.low ? bracket.low : bracket.high) == Side::meets;
      const double margin = should_meet ? seen_.margin(point) : -seen_.margin(point);
      if (margin < 0 && seen_.side(point) == Side::open) points.push_back(point);
    }
    return points;
  }

  /// Of the values that would narrow the answer if they were certain, the one with the fewest runs.
  std::vector<double> cheapest_gain() const {
    const std::vector<Bracket> found = brackets(true);
    std::vector<std::size_t> points;
    for (std::size_t point = 0; point < seen_.size(); ++point) {
      if (found.size() != 1 || (point > found[0].low && point < found[0].high)) points.push_back(point);
    }
    return least_sure(points);
  }

  std::vector<double> look_for_crossing() const {
    if (std::vector<double> finer = grid(2 * first_parts); !finer.empty()) return finer;
    std::vector<std::size_t> doubtful{0, seen_.size() - 1};
    for (std::size_t point = 1; point + 1 < seen_.size(); ++point) {
      if (seen_.side(point) == Side::open && seen_.runs(point) < most_for_doubt) doubtful.push_back(point);
    }
    return least_sure(doubtful);
  }

  /// The widest interval about `value` that is within the tolerance. No interval is narrow relative to zero,
  /// so there the range gives the scale.
  double allowed_width(double value) const {
    const double floor = range_.logarithmic ? 0 : 1e-9 * (range_.high - range_.low);
    return 2 * question_.tolerance * std::max(std::abs(value), floor);
  }

  bool is_precise(Bracket bracket) const {
    const double low = seen_.value(bracket.low);
    const double high = seen_.value(bracket.high);
    return high - low - (range_.whole ? 1 : 0) <= allowed_width(std::min(std::abs(low), std::abs(high)));
  }

  double middle(Bracket bracket) const {
    const double width = position(bracket.high) - position(bracket.low);
    const double value = range_.round_value(position(bracket.low) + width / 2, width / 16);
    return range_.whole ? std::clamp(value, seen_.value(bracket.low) + 1, seen_.value(bracket.high) - 1)
                        : value;
  }

  /// By least squares, each value weighted by its runs.
  Line fit(Bracket bracket) const {
    const auto mean_of = [&](auto quantity) {
      double sum = 0;
      double weights = 0;
      for (std::size_t point = bracket.low; point <= bracket.high; ++point) {
        sum += static_cast<double>(seen_.runs(point)) * quantity(point);
        weights += static_cast<double>(seen_.runs(point));
      }
      return sum / weights;
    };
    const double x = mean_of([&](std::size_t at) { return position(at); });
    const double y = mean_of([&](std::size_t at) { return seen_.margin(at); });
    const double slope =
        mean_of([&](std::size_t at) { return (position(at) - x) * (seen_.margin(at) - y); }) /
        mean_of([&](std::size_t at) { return std::pow(position(at) - x, 2); });
    if (!std::isnormal(slope)) return {x, 0};
    return {std::clamp(x - y / slope, position(bracket.low), position(bracket.high)),
            std::sqrt(mean_of([&](std::size_t at) { return seen_.variance(at); })) / std::abs(slope)};
  }

  /// An open value is close to the root, where a test may never end. So the next bound is sought beside the
  /// root's estimate: as close as the tolerance needs, the estimate bears and the remaining runs can pay for.
  double beside_root(Bracket bracket) const {
    const auto [root, blur] = fit(bracket);
    const double below = root - position(bracket.low);
    const double above = position(bracket.high) - root;
    const double value = range_.value(root);
    const double needed = 0.47 * (range_.position(value + allowed_width(value)) - root);
    const double affordable =
        seen_.critical_errors() * blur / std::sqrt(static_cast<double>(question_.max_runs - runs_ + 1) / 3);
    const double width = below + above;
    const double reach =
        std::min(std::max(needed, std::clamp(affordable, width / 6, width / 2.5)), width / 2.1);

    // Distances count from the root towards the further bound. A near bound leaves more room on the far side.
    const double outwards = below > above ? -1 : 1;
    const double goal = 2 * reach - std::min({below, above, reach});
    const auto overshoot = [&](std::size_t point) {
      return (outwards * (position(point) - root) - goal) / reach;
    };
    std::size_t nearest = bracket.low + 1;
    for (std::size_t point = nearest; point < bracket.high; ++point) {
      if (std::abs(overshoot(point)) < std::abs(overshoot(nearest))) nearest = point;
    }
    const double fresh = range_.round_value(root + outwards * goal, reach / 25);
    const bool usable = overshoot(nearest) > -0.4 && overshoot(nearest) < 0.4;
    const bool inside = fresh > seen_.value(bracket.low) && fresh < seen_.value(bracket.high);
    return usable || !inside ? seen_.value(nearest) : fresh;
  }

  void locate(Bracket bracket, Crossing& crossing) const {
    crossing.low = seen_.value(bracket.low);
    crossing.high = seen_.value(bracket.high);
    crossing.met_above = seen_.side(bracket.high) == Side::meets;
    crossing.binding = seen_.worst_case(crossing.met_above ? bracket.low : bracket.high);
    crossing.precise = is_precise(bracket);
    crossing.turns = seen_.turns();
    const double width = position(bracket.high) - position(bracket.low);
    double root = fit(bracket).root;
    if (range_.whole) {
      // The answer is the first whole number that meets the target, which the bound that misses it is not.
      (crossing.met_above ? crossing.low : crossing.high) += crossing.met_above ? 1 : -1;
      crossing.value = crossing.met_above ? std::ceil(range_.value(root)) : std::floor(range_.value(root));
    } else {
      // The line is a poor guide to a step, so the value stays within the tolerance of both bounds.
      const double leeway = allowed_width(std::min(std::abs(crossing.low), std::abs(crossing.high))) / 2;
      if (crossing.precise) {
        root = std::min(std::max(root, range_.position(crossing.high - leeway)),
                        range_.position(crossing.low + leeway));
      }
      crossing.value = range_.round_value(root, width / 200);
    }
    crossing.value = std::clamp(crossing.value, crossing.low, crossing.high);
  }

  Crossing conclude() const {
    Crossing crossing{.runs = runs_, .path = seen_.path()};
    if (seen_.size() == 0) return crossing;
    const std::vector<Bracket> found = brackets(true);
    if (found.size() == 1) {
      crossing.verdict = Verdict::found;
      locate(found.front(), crossing);
    } else if (found.size() > 1) {
      crossing.verdict = Verdict::not_monotonic;
      crossing.low = seen_.value(found[0].low);
      crossing.value = seen_.value(found[0].high);
      crossing.high = seen_.value(found[1].high);
      crossing.met_above = seen_.side(found[0].high) == Side::meets;
    } else if (seen_.certain(0) && seen_.certain(seen_.size() - 1)) {
      crossing.verdict = seen_.side(0) == Side::meets ? Verdict::met_everywhere : Verdict::met_nowhere;
      crossing.turns = seen_.turns();
      crossing.binding =
          seen_.worst_case(seen_.margin(0) > seen_.margin(seen_.size() - 1) ? 0 : seen_.size() - 1);
    }
    return crossing;
  }

  const Question& question_;
  const Range& range_;
  const Respond& respond_;
  Evidence seen_;
  std::uint64_t runs_ = 0;
  /// Whether the caller has ended the search.
  bool ended_ = false;
};

}  // namespace

std::uint64_t least_runs(std::size_t cases) { return cases * 2 * (first_parts + 1); }

Crossing find_crossing(const Question& question, const Respond& respond) {
  return Seeker(question, respond).seek();
}

}  // namespace simweft::study
