#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "simweft/network/peer.hpp"

namespace simweft::network {

class Engine;

/// A message on one of a network's own ports, which is a position in Plan::ports().
struct PortMessage {
  std::uint32_t port = 0;
  Value value;
  SIMWEFT_FIELDS(port, value)
};

/// Runs a plan. Apart from a common step, a tag costs in proportion to the components that take part in it.
/// What a component throws comes out as a RunError with its id, after which the network can only be
/// destroyed.
class Network {
 public:
  /// Makes the components and their links. `plan` must outlive the network, and `name` starts each path in an
  /// error. `start` is the date of time 0. Throws an Error if the plan's limits are passed.
  explicit Network(const Plan& plan, const Random& random = {}, std::string name = "network",
                   std::optional<Date> start = {});
  ~Network();

  /// The tag of the next event, or never_tag. The first is (0, 0).
  Tag next() const;
  /// Makes every step whose time is at most `until`, with no inputs and with outputs dropped.
  void run(Time until);

  /// A step is output() if `tag` is next(), then transition(), which returns next(). Its tag is later than
  /// the last step's, and no later than next(). The network's own events take place in output(), so what the
  /// inputs cause leaves at the next microstep.
  std::vector<PortMessage> output();
  Tag transition(Tag tag, std::span<const PortMessage> inputs);

  /// The living components: type by type, and the oldest first.
  std::vector<Peer> components() const;
  const Graph& links(std::string_view kind) const;
  /// The living component with that id.
  std::optional<Peer> find(const std::string& id) const;
  /// The paths from a component along one kind of link.
  Paths paths(Peer root, std::string_view kind) const;
  /// The paths of a few of the components that took part in the latest step.
  std::vector<std::string> active_components() const;

  /// Whether Plan::thin_history_after has taken effect.
  bool history_is_thinned() const;

  /// Everything that has changed, between two steps; and its way back into a network of the same plan.
  Value save() const;
  void restore(const Value& state);

 private:
  std::unique_ptr<Engine> engine_;
};

}  // namespace simweft::network
