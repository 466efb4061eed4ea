#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "simweft/adapter/formal.hpp"
#include "simweft/bus/carrier.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/bus/ranks.hpp"
#include "simweft/hla/link.hpp"

namespace simweft::hla {

/// What all federates of a run agree on.
struct Federation {
  std::string name;
  /// Simweft's, in the order of their names.
  std::vector<std::string> federates;
  /// Other people's federates for which the run waits, and which may ask for switches in timestamp order.
  std::vector<std::string> hosts;
  /// What hosts ask for takes effect at a multiple of this.
  Duration host_step = 1s;
  Advance advance = Advance::tar;
  /// The wall time for which the RTI may leave a question unanswered.
  Duration timeout = 5s;
};

/// How one federate takes part.
struct Membership {
  std::string name;
  std::function<std::unique_ptr<RtiLink>()> connect;
  /// The federation in which they meet to make their simulators.
  std::string lobby;
  /// Stands for everything that decides the run. Federates that differ in it refuse each other.
  std::string fingerprint;
  /// The first federate that wants the results, or else the first of all, becomes rank 0.
  bool wants_results = false;
  /// Called while it waits for the others to join. What it throws ends the wait.
  std::function<void()> waiting = [] {};
};

/// The classes of the output ports that carry formal data, by "simulator.port".
using FormalPorts = std::map<std::string, std::shared_ptr<const formal::Class>>;

/// One of the federates over which a run is spread.
///
/// The FOM follows from the ports of all simulators, and each federate makes only its own. So they first meet
/// in a lobby, a federation with no data, and then join the federation of the run.
class Federate {
 public:
  /// Waits until all are in the lobby. Throws an InputError if the RTI cannot be reached, or if the federates
  /// do not fit each other. The monitor must outlive it.
  Federate(Federation federation, Membership membership, Monitor& monitor);
  /// Says farewell and resigns.
  ~Federate();

  /// The federates in the lobby; after join(), those of the run, with the same ranks.
  Ranks& ranks();
  unsigned rank_of(const std::string& federate) const;

  /// Joins the federation of the run, and waits at its synchronisation point. `scheme` has each simulator on
  /// the rank of its federate, and must outlive the federate's use. For a hierarchy it gains a hidden
  /// simulator, from which the hosts' requests come.
  Carrier& join(CouplingScheme& scheme, const formal::Classes& classes, const FormalPorts& ports);

  /// Tells the others of the exception that is being handled, for which this federate gives up.
  void abandon();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace simweft::hla
