#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "simweft/core/type.hpp"

namespace simweft {

/// A value on a port. The port is its position in the simulator's list of inputs or of outputs, and the value
/// is of exactly that port's type.
struct Message {
  std::uint32_t port = 0;
  Value value;
};

/// A black box with ports and a next event, as the DEVS BUS sees it.
///
/// After start(), the bus makes steps at rising tags. At a step it calls output() if the tag is the
/// simulator's next event, and then transition() exactly once. Calls come from one thread at a time. A
/// simulator fails by throwing; it then gets no further steps.
class Simulator {
 public:
  virtual ~Simulator() = default;

  virtual const Ports& ports() const = 0;

  /// (done, tN): the tag of the first event, which has microstep 0, or never_tag.
  virtual Tag start() = 0;

  /// (*, t), answered by (y, t): appends the messages that leave at `tag`.
  virtual void output(Tag tag, std::vector<Message>& outputs) = 0;

  /// (x, t), answered by (done, tN): takes all inputs of `tag`, if any, and returns the tag of the next
  /// event. That is never_tag, the next microstep, or microstep 0 of a later time.
  virtual Tag transition(Tag tag, std::span<const Message> inputs) = 0;

  /// Called once after a run that finished. After any other, the destructor alone cleans up.
  virtual void finish() {}

  /// The whole state between two steps, or nothing if this simulator cannot save it.
  virtual std::optional<Value> save() = 0;

  /// Takes up a saved state in place of start(), and returns the tag of the next event.
  virtual Tag restore(const Value& state) = 0;

  /// The paths of the models inside that took part in the latest step, to name those in a loop.
  virtual std::vector<std::string> active_models() const { return {}; }
};

}  // namespace simweft
