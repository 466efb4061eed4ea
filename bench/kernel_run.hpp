#pragma once

#include "simweft/devs/kernel.hpp"
#include "workloads.hpp"

namespace simweft::bench {

/// What an atomic model of a workload has done. Each model keeps its own, as `counts` in its state.
struct Counts {
  std::uint32_t internal = 0;
  std::uint32_t external = 0;
  std::uint32_t events = 0;

  void receive(std::size_t messages) {
    ++external;
    events += static_cast<std::uint32_t>(messages);
  }
};

/// Builds `model`, has `drive(kernel)` run it, and adds up the counts of its parts of the type `Counted`.
template <class Counted, class Model, std::invocable<Kernel&> Drive>
Figures run_kernel(const Model& model, Drive drive) {
  Timer timer;
  Kernel kernel(model, {.random = Random(1, 0)});
  const double build = timer.lap();
  drive(kernel);
  const double run = timer.lap();
  std::int64_t atomics = 0;
  std::int64_t internal = 0;
  std::int64_t external = 0;
  std::int64_t events = 0;
  kernel.for_each<Counted>([&](const Counted&, const typename Counted::State& state) {
    ++atomics;
    internal += state.counts.internal;
    external += state.counts.external;
    events += state.counts.events;
  });
  return {{"build_s", build},     {"run_s", run},         {"atomics", atomics},
          {"internal", internal}, {"external", external}, {"events", events}};
}

template <class Counted, class Model>
Figures run_kernel(const Model& model, Time until) {
  return run_kernel<Counted>(model, [&](Kernel& kernel) { kernel.run(until); });
}

}  // namespace simweft::bench
