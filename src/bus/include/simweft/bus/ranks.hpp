#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "simweft/bus/simulator.hpp"

namespace simweft {

/// The processes that share one job, and the letters between them. Letters from one rank to another keep
/// their order. Calls come from one thread at a time.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual unsigned size() const = 0;
  /// This process's rank, from 0. Rank 0 holds the results.
  virtual unsigned self() const = 0;

  /// Does not block. A long letter moves on only during later calls.
  virtual void send(unsigned to, std::string letter) = 0;
  /// Takes the next letter from that rank, if one has come. It does not wait for one, and throws an Error if
  /// none can come any more.
  virtual bool receive(unsigned from, std::string& letter) = 0;
  /// Waits until all that was sent has left, which may need its receivers to ask for it.
  virtual void flush() = 0;

  /// Called between two tries at receive(). Where asking is costly, it may block for a few milliseconds until
  /// something comes.
  virtual void linger(unsigned /*from*/) {}
  /// What messages call a rank.
  virtual std::string name(unsigned rank) const { return "rank " + std::to_string(rank); }
};

/// Returns once `ready` is true. It spins at first, and then naps for a small share of the time that it has
/// waited. `idle`, if given, is called once in each Monitor::patience.
void wait_until(const std::function<bool()>& ready, const std::function<void()>& idle = {});

/// Waits for the next letter from that rank.
std::string next_letter(Ranks& ranks, unsigned from);

/// Every rank calls this with a letter of its own, and gets those of all, by rank.
std::vector<std::string> share(Ranks& ranks, const std::string& letter);

/// Holds the place of a simulator that runs in another process.
std::unique_ptr<Simulator> stand_in(Ports ports);

}  // namespace simweft
