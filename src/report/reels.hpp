#pragma once

#include <utility>
#include <vector>

#include "collector.hpp"

namespace simweft::report {

/// The histories of many things, for a replay. Each keeps its first sample, its last in each frame of time,
/// and of a standstill both ends. A Sample has a `time`, and a `state` that can be compared.
template <class Sample>
class Reels {
 public:
  /// The frames are halved whenever there are more than `most_samples` beside each history's first.
  Reels(Time end, std::size_t most_samples) : end_(end), most_samples_(most_samples), scale_(end, frames_) {}

  /// Starts a history, and returns its position.
  std::size_t open() {
    reels_.emplace_back();
    return reels_.size() - 1;
  }

  void add(std::size_t reel, Sample sample) {
    extend(reels_[reel], std::move(sample));
    while (samples_ > most_samples_ && frames_ > 1) halve_frames();
  }

  const std::vector<Sample>& operator[](std::size_t reel) const { return reels_[reel]; }

  /// A list of what each sample's `describe()` gives.
  Value describe(std::size_t reel) const {
    std::vector<Value> samples(reels_[reel].size());
    std::ranges::transform(reels_[reel], samples.begin(), &Sample::describe);
    return Value::list(std::move(samples));
  }

 private:
  bool is_superseded(const std::vector<Sample>& reel, const Sample& next) const {
    if (reel.back().time == next.time) return true;
    return reel.size() > 1 &&
           (scale_.slot(reel.back().time) == scale_.slot(next.time) ||
            (next.state == reel.back().state && next.state == reel[reel.size() - 2].state));
  }

  void extend(std::vector<Sample>& reel, Sample sample) {
    if (!reel.empty() && is_superseded(reel, sample)) {
      reel.back() = std::move(sample);
    } else {
      samples_ += reel.empty() ? 0 : 1;
      reel.push_back(std::move(sample));
    }
  }

  void halve_frames() {
    frames_ /= 2;
    scale_ = Slots(end_, frames_);
    samples_ = 0;
    for (std::vector<Sample>& reel : reels_) {
      for (Sample& sample : std::exchange(reel, {})) extend(reel, std::move(sample));
    }
  }

  Time end_;
  std::size_t most_samples_;
  std::size_t frames_ = 512;
  Slots scale_;
  std::vector<std::vector<Sample>> reels_;
  std::size_t samples_ = 0;
};

}  // namespace simweft::report
