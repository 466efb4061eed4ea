#pragma once

#include <string>
#include <vector>

#include "simweft/bus/monitor.hpp"
#include "simweft/bus/ranks.hpp"
#include "simweft/core/fifo.hpp"

namespace simweft::bus {

/// Swaps one letter with every other rank at a time. Between swaps it carries alarms, which end the wait of a
/// simulator that is blocked on one rank when one has died on another.
class Post {
 public:
  Post(Ranks& ranks, Monitor& monitor);

  /// The letter for that rank, to append to. After swap() it holds the letter from that rank.
  std::string& letter(unsigned rank) { return letters_[rank]; }
  /// Empties all letters.
  void begin();
  /// `idle` is called now and then with a rank whose letter has not come.
  void swap(const std::function<void(unsigned rank)>& idle);

  /// Whether another rank has sent its letter, and waits for this one's.
  bool awaited();
  /// Tells all other ranks of a death, or of an interruption if there is none. Only from within `idle`.
  void raise_alarm(const RunError* death);

 private:
  bool collect(unsigned rank);
  void sound_alarm();

  Ranks& ranks_;
  std::vector<std::string> letters_;
  /// Letters wait here, as an alarm may come behind them.
  std::vector<Fifo<std::string>> arrived_;
  std::string alarm_;
  bool raised_ = false;
  Monitor::Watch watch_;
};

}  // namespace simweft::bus
