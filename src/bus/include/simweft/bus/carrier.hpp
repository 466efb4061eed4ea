#pragma once

#include <span>
#include <string>
#include <vector>

#include "simweft/bus/station.hpp"

namespace simweft {

/// Takes messages from rank to rank with a time management of its own, as an RTI does: a message comes only
/// once all ranks have asked to advance to its time. Stations are numbered as by a Wiring of the bus's
/// scheme.
///
/// In each round the bus calls send(), swaps the manifests in its letters, and then calls request() and
/// collect(). An Error from any of them ends the run at once.
class Carrier {
 public:
  virtual ~Carrier() = default;

  /// Sends those of this rank's new entries that reach another rank before `end`.
  virtual void send(std::span<const bus::Entry> entries, Tag end) = 0;
  /// What send() has sent to that rank since the last time, so that it knows what to expect.
  virtual void write_manifest(unsigned to, std::string& out) = 0;
  virtual void read_manifest(unsigned from, std::string_view& in) = 0;

  /// The first time from `from` on at which an input from outside the scheme has to be waited for, or
  /// `never`. It is the same on all ranks.
  virtual Time opening(Time from) const = 0;

  /// Asks to advance to just before `end`. All ranks do so, or none.
  virtual void request(Time end) = 0;
  /// Waits for that, and appends the deliveries that have come and that arrive before `last`. Those from
  /// outside the scheme arrive at `earliest` or later. `floor` is the tag that the run has reached.
  virtual void collect(Tag floor, Time earliest, Tag last, std::vector<bus::Delivery>& deliveries) = 0;

  /// Tells the other ranks of the exception that is being handled, for which this one gives up.
  virtual void abandon() = 0;
};

}  // namespace simweft
