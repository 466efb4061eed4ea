#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/core/codec.hpp"

namespace simweft {

struct Checkpoint;
class Helm;
class ResultsReader;

/// An input that a host sent.
struct Intervention {
  /// It is sent at microstep 0 of this time, over a link without a delay.
  Time time;
  /// "simulator.port".
  std::string port;
  /// As the host wrote it.
  std::string value;
};

/// Those of a stored run, in their order.
std::vector<Intervention> read_interventions(const ResultsReader& results, std::int64_t run);

/// How a run in one process is paced, steered, saved and continued. Only interventions change its result.
struct Steering {
  /// Takes hosts' commands. It must outlive the run.
  Helm* helm = nullptr;
  /// The run waits before its first step, for a host to resume it.
  bool paused = false;
  /// Simulated seconds for each second of the wall clock.
  std::optional<double> speed;
  std::vector<Intervention> replay;

  /// The file that takes a checkpoint at the end, on an interruption, and at each multiple of `every`.
  std::string checkpoint;
  Duration every = never;
  /// What to continue from, and its file.
  std::shared_ptr<const Checkpoint> resume;
  std::string resume_path;

  /// Whether it asks for more than to let a host attach.
  bool is_needed() const { return paused || speed || !replay.empty() || !checkpoint.empty() || resume; }
};

}  // namespace simweft
