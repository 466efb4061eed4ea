#pragma once

#include "membership.hpp"

namespace simweft::foreign {

/// Turns what the federation sends of one class into messages on one output.
class Receiver {
 public:
  /// Subscribes.
  Receiver(Membership& membership, const Plan& plan, std::uint32_t port);

  /// Whether the callback is about its class or one of its objects.
  bool concerns(const hla::Event& event) const;
  /// Asks for the object's values, since its owner may have sent them before this federate joined.
  void discover(const hla::Event& event);
  /// Any other callback that concerns it.
  void deliver(const hla::Event& event, Time now, std::vector<Message>& outputs);

  /// When moving objects are next reckoned forward, after `now`.
  Time next_reckoning(Time now) const;
  void reckon(Time now, std::vector<Message>& outputs);

 private:
  struct Object {
    std::string id;
    /// By slots, as the port has them. Empty until the first update.
    std::vector<Value> values;
    std::optional<Duration> stamp;
    /// The latest Spatial, when it came, and its own timestamp.
    Motion motion;
    Time fixed;
    std::optional<Duration> fix_stamp;
  };

  void update(Object& object, const hla::Payload& payload, Time now) const;
  void report(Object& object, bool removed, Time now, std::vector<Message>& outputs) const;
  Message message(std::vector<Value> head, std::optional<Duration> stamp,
                  std::span<const Value> values) const;

  Membership& membership_;
  const Plan& plan_;
  std::uint32_t port_;
  Channel channel_;
  std::map<hla::Handle, Object> objects_;
  /// By id, so that the order of discovery does not show.
  std::map<std::string, Object*> moving_;
};

}  // namespace simweft::foreign
