#include "evidence.hpp"

#include <algorithm>
#include <cmath>

namespace simweft::study {
namespace {

/// A test looks at 4, 6, 9, 14 … runs. Over all its looks, this chance at each adds up to about 2.5% on a
/// side.
constexpr double error_per_look = 0.0025;
constexpr std::uint64_t first_look = 4;
/// A response with only two outcomes may well be a coin that has shown one face so far.
constexpr std::uint64_t least_with_two_outcomes = 9;
/// Runs that all agree can never exclude a rare outcome, so this many are taken at their word: where no noise
/// was seen anywhere, and where they lie on the threshold itself, as for "shortage <= 0".
constexpr std::uint64_t enough_without_noise = 30;
constexpr std::uint64_t enough_on_threshold = 100;

double squared_error(const Moments& responses) {
  return responses.variance().value_or(0) / static_cast<double>(responses.count());
}

}  // namespace

std::size_t Evidence::point_at(double value) {
  auto place = std::ranges::lower_bound(points_, value, {}, &Point::value);
  if (place == points_.end() || place->value != value) {
    place = points_.insert(place, {value, points_.size(), std::vector<Sample>(cases_.size())});
  }
  return static_cast<std::size_t>(place - points_.begin());
}

void Evidence::add(const Trial& trial, double response) {
  Sample& seen = points_[point_at(trial.value)].cases[trial.case_number];
  seen.responses.add(response);
  seen.least = std::min(seen.least, response);
  seen.most = std::max(seen.most, response);
  Case& known = cases_[trial.case_number];
  known.noisy = known.noisy || seen.least < seen.most;
  if (known.outcomes.size() < 3) known.outcomes.insert(response);
}

std::uint64_t Evidence::runs(std::size_t point) const {
  std::uint64_t most = 0;
  for (const Sample& seen : points_[point].cases) most = std::max(most, seen.responses.count());
  return most;
}

double Evidence::margin(const Moments& responses) const {
  const double excess = responses.mean().value_or(target_.threshold) - target_.threshold;
  return target_.above ? excess : -excess;
}

double Evidence::critical(std::uint64_t count) const {
  const auto [entry, is_new] = critical_.try_emplace(count);
  const double error = error_per_look / static_cast<double>(cases_.size());
  if (is_new) entry->second = student_t_quantile(1 - error, static_cast<double>(count - 1));
  return entry->second;
}

Side Evidence::test(const Moments& responses) const {
  const double by = margin(responses);
  const double error = std::sqrt(squared_error(responses));
  if (error > 0 && std::abs(by) <= critical(responses.count()) * error) return Side::open;
  return by > 0 || (by == 0 && !target_.strict) ? Side::meets : Side::misses;
}

bool Evidence::survives_adverse(std::size_t point, std::size_t number) const {
  const Side claimed = test(sample(point, number).responses);
  const bool low_is_adverse = (claimed == Side::meets) == target_.above;
  const std::size_t reach = cases_[number].outcomes.size() < 3 ? size() : 1;
  double adverse = *sample(point, number).responses.mean();
  for (std::size_t near = point - std::min(point, reach); near <= point + reach && near < size(); ++near) {
    const Sample& seen = sample(near, number);
    adverse = low_is_adverse ? std::min(adverse, seen.least) : std::max(adverse, seen.most);
  }
  Moments with_adverse = sample(point, number).responses;
  with_adverse.add(adverse);
  return test(with_adverse) == claimed;
}

Side Evidence::side(std::size_t point, std::size_t number) const {
  const Moments& responses = sample(point, number).responses;
  const bool noisy = cases_[number].noisy;
  if (responses.count() < (noisy ? first_look : 1)) return Side::open;
  // A value almost on the crossing would need very many runs to become certain; one further out is cheaper.
  if (noisy && responses.count() >= least_with_two_outcomes && point > 0 && point + 1 < size()) {
    const auto distance = [&](std::size_t at) { return std::abs(margin(sample(at, number).responses)); };
    const bool on_crossing = 4 * distance(point) < std::min(distance(point - 1), distance(point + 1));
    if (on_crossing && !survives_adverse(point, number)) return Side::open;
  }
  return test(responses);
}

bool Evidence::certain(std::size_t point, std::size_t number) const {
  const Sample& seen = sample(point, number);
  const std::uint64_t count = seen.responses.count();
  const bool two_outcomes = cases_[number].outcomes.size() < 3;
  if (count < (two_outcomes ? least_with_two_outcomes : first_look) || side(point, number) == Side::open) {
    return false;
  }
  if (!cases_[number].noisy && (!two_outcomes || count >= enough_without_noise)) return true;
  const bool on_threshold = seen.least == target_.threshold && seen.most == target_.threshold;
  return (on_threshold && count >= enough_on_threshold) || survives_adverse(point, number);
}

Side Evidence::side(std::size_t point) const {
  Side all = Side::meets;
  for (std::size_t number = 0; number < cases_.size(); ++number) {
    const Side one = side(point, number);
    if (one == Side::misses) return one;
    if (one == Side::open) all = one;
  }
  return all;
}

bool Evidence::certain(std::size_t point) const {
  bool all = true;
  for (std::size_t number = 0; number < cases_.size(); ++number) {
    const bool one = certain(point, number);
    if (one && side(point, number) == Side::misses) return true;
    all = all && one;
  }
  return all;
}

std::vector<Trial> Evidence::next_trials(std::size_t point) const {
  const Side all = side(point);
  // Before any noise has shown, a new value gets one run; the first values get two, so that it can show.
  const bool first_values =
      std::ranges::all_of(cases_, [](const Case& known) { return known.outcomes.empty(); });
  std::vector<Trial> trials;
  for (std::size_t number = 0; number < cases_.size(); ++number) {
    if (side(point, number) != all || certain(point, number)) continue;
    const std::uint64_t done = sample(point, number).responses.count();
    std::uint64_t wanted = std::max(first_look, done + (done + 1) / 2);
    if (done == 0 && !cases_[number].noisy) wanted = first_values ? 2 : 1;
    for (std::uint64_t next = done; next < wanted; ++next) trials.push_back({value(point), number, next});
  }
  return trials;
}

std::size_t Evidence::worst_case(std::size_t point) const {
  const std::vector<Sample>& all = points_[point].cases;
  const auto worst =
      std::ranges::min_element(all, {}, [&](const Sample& seen) { return margin(seen.responses); });
  return static_cast<std::size_t>(worst - all.begin());
}

double Evidence::variance(std::size_t point) const {
  return sample(point, worst_case(point)).responses.variance().value_or(0);
}

bool Evidence::turns(std::size_t number) const {
  const auto mean = [&](std::size_t point) { return margin(sample(point, number).responses); };
  double spread = 0;
  double noise = 0;
  for (std::size_t point = 0; point < size(); ++point) {
    spread = std::max(spread, std::abs(mean(point) - mean(0)));
    noise = std::max(noise, sample(point, number).responses.variance().value_or(0));
  }
  // With so many pairs to compare, a difference must be large both for the noisiest value and for the curve.
  bool rises = false;
  bool falls = false;
  for (std::size_t b = 1; b < size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const auto share = [&](std::size_t at) {
        return noise / static_cast<double>(sample(at, number).responses.count());
      };
      if (std::abs(mean(b) - mean(a)) <= std::max(0.05 * spread, 4 * std::sqrt(share(a) + share(b))))
        continue;
      (mean(b) > mean(a) ? rises : falls) = true;
    }
  }
  return rises && falls;
}

bool Evidence::turns() const {
  for (std::size_t number = 0; number < cases_.size(); ++number) {
    if (turns(number)) return true;
  }
  return false;
}

std::vector<Crossing::Visit> Evidence::path() const {
  std::vector<Point> ordered = points_;
  std::ranges::sort(ordered, {}, &Point::order);
  std::vector<Crossing::Visit> visits;
  for (const Point& point : ordered) {
    for (std::size_t number = 0; number < cases_.size(); ++number) {
      const Moments& responses = point.cases[number].responses;
      if (responses.count() != 0) visits.push_back({point.value, number, responses});
    }
  }
  return visits;
}

}  // namespace simweft::study
