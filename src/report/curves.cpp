#include "curves.hpp"

#include <array>
#include <cmath>

namespace simweft::report {

void Outline::add(std::size_t slot, Time time, double value) {
  const Sample sample{messages_++, time, value};
  // The very first message keeps a slot to itself, so that the line starts where the series does.
  if (messages_ <= 2 || kept_.back().slot != slot) return kept_.push_back({slot, sample, sample, sample});
  Extremes& extremes = kept_.back();
  if (value < extremes.least.value) extremes.least = sample;
  if (value > extremes.greatest.value) extremes.greatest = sample;
  extremes.last = sample;
}

std::vector<Field> Outline::describe() const {
  std::vector<Value> times;
  std::vector<Value> values;
  for (const Extremes& extremes : kept_) {
    std::array samples{extremes.least, extremes.greatest, extremes.last};
    std::ranges::sort(samples, {}, &Sample::order);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (i > 0 && samples[i].order == samples[i - 1].order) continue;
      times.emplace_back(samples[i].time);
      values.emplace_back(samples[i].value);
    }
  }
  return {
      {"t", Value::list(std::move(times))}, {"y", Value::list(std::move(values))}, {"messages", messages_}};
}

void Band::hold_until(double place) {
  place = std::min<double>(place, slots);
  while (held_ && place_ < place) {
    const double slot = std::floor(place_);
    const double end = std::min(place, slot + 1);
    covered_ += end - place_;
    mean_ += (*held_ - mean_) * ((end - place_) / covered_);
    place_ = end;
    if (end < slot + 1) break;
    means_[static_cast<std::size_t>(slot)].add(mean_);
    mean_ = covered_ = 0;
  }
  place_ = place;
}

void Band::add(double place, double value) {
  hold_until(place);
  held_ = value;
}

void Band::end_run(double place) {
  hold_until(std::max(place, place_));
  if (covered_ > 0) means_[static_cast<std::size_t>(place_)].add(mean_);
  held_.reset();
  place_ = mean_ = covered_ = 0;
}

std::vector<Field> Band::describe(const Slots& scale) const {
  std::vector<Value> times;
  std::vector<Value> values;
  std::vector<Value> halves;
  std::vector<Value> runs;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    const Moments& sample = means_[slot];
    if (sample.count() == 0) continue;
    times.emplace_back(scale.seconds(static_cast<double>(slot) + 0.5));
    values.emplace_back(*sample.mean());
    halves.push_back(or_none(sample.half_width()));
    runs.emplace_back(sample.count());
  }
  return {{"t", Value::list(std::move(times))},
          {"y", Value::list(std::move(values))},
          {"half", Value::list(std::move(halves))},
          {"runs", Value::list(std::move(runs))}};
}

}  // namespace simweft::report
