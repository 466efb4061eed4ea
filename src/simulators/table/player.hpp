#pragma once

#include <memory>
#include <vector>

#include "series.hpp"
#include "simweft/bus/simulator.hpp"

namespace simweft::table_simulator {

/// All that a run needs of a table. Runs share it.
struct Schedule {
  Ports ports;
  std::vector<Time> times;
  /// One for each output port.
  std::vector<Series> series;
  /// If above zero, the rows come again after each.
  Duration period;
};

/// A simulator that sends each row of `schedule` at its time plus `shift`, from time 0 on.
std::unique_ptr<Simulator> play(const Schedule& schedule, Duration shift);

}  // namespace simweft::table_simulator
