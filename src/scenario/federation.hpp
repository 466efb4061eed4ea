#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "plan.hpp"

namespace simweft {

/// A run's part as an HLA federate. It also runs the other federates of this process, each as a run of its
/// own on a thread of its own.
class Federated {
 public:
  /// Waits until all federates have met. Throws an InputError if the run cannot be federated.
  Federated(const Scenario& scenario, const SystemPlan& plan, const RunOptions& options, Monitor& monitor);

  hla::Federate& federate() { return *federate_; }
  /// The rank of each of the plan's simulators.
  std::vector<unsigned> homes() const;
  /// Adds a problem for each link between two federates that publishing or subscribing has made without a
  /// delay.
  void check_delays(const CouplingScheme& scheme, Problems& problems) const;

  Carrier& join(CouplingScheme& scheme);
  /// After a run that finished: gives every federate the digest and the measures, which only rank 0 knows.
  void share(RunResult& result);

 private:
  /// The threads of the other federates.
  class Crew {
   public:
    Crew() = default;
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew() { stop_ = true; }

    void start(const Scenario& scenario, const RunOptions& options, Monitor& monitor);
    /// Throws what kept one of them from meeting the others.
    void check();

   private:
    std::atomic<bool> stop_ = false;
    std::mutex mutex_;
    std::exception_ptr thrown_;
    std::list<std::jthread> threads_;
  };

  const SystemPlan& plan_;
  Crew crew_;
  std::optional<hla::Federate> federate_;
};

}  // namespace simweft
