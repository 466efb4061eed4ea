#pragma once

#include <vector>

#include "simweft/core/units.hpp"
#include "simweft/network/network.hpp"

namespace simweft::network {

/// Feeds the ports of Plan::outputs.
class Outputs {
 public:
  /// Takes over what the components of `world` send.
  Outputs(World& world, std::vector<PortMessage>& outbox);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  /// The periods at which outputs are due. Zero stands for each time with news.
  std::vector<Duration> periods() const;
  /// Sends the attributes and aggregates that have news, and if `periodic`, those that are due at this time.
  void report(bool periodic);

  Value save() const;
  void restore(const Value& saved);

 private:
  /// What an output has gathered since it last sent.
  struct Tally {
    std::int64_t count = 0;
    double value = 0;
    /// For an output that waits for news: the changes to its pools that it has seen, and its last message.
    std::uint64_t seen = UINT64_MAX;
    Value last;
    SIMWEFT_FIELDS(count, value, seen, last)
  };
  struct Tap {
    std::uint32_t output;
    const Terminal* terminal;
    UnitConversion convert;
  };

  Duration period_of(const NetworkOutput& output) const;
  void gather(const Tap& tap, double number);
  void pass_on(std::uint32_t output, Slot sender, const Value& value);
  void read_attribute(const Tap& tap);
  /// None if there is nothing to send.
  Value aggregate(std::uint32_t output);

  World& world_;
  std::vector<PortMessage>& outbox_;
  std::vector<Tap> taps_;
  std::vector<Tally> tallies_;
};

}  // namespace simweft::network
