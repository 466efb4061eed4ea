#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "simweft/core/fields.hpp"
#include "simweft/core/time.hpp"

/// What goes into a radio network and what comes out. The network never sees what a message says.
namespace simweft::radio {

/// Where a station is, and the power with which it sends. It holds until the next one with that id.
struct Station {
  std::string id;
  Quantity<"m"> x;
  Quantity<"m"> y;
  Quantity<"W"> power;
  SIMWEFT_FIELDS(id, x, y, power)
};

/// Speech, which holds the channel for as long as it lasts. `id` is the sender's own, and comes back.
struct Voice {
  std::int64_t id = 0;
  std::string from;
  std::string to;
  std::string net;
  Duration duration;
  SIMWEFT_FIELDS(id, from, to, net, duration)
};

struct Data {
  std::int64_t id = 0;
  std::string from;
  std::string to;
  std::string net;
  std::int64_t bits = 0;
  SIMWEFT_FIELDS(id, from, to, net, bits)
};

/// A message has reached its addressee.
struct Receipt {
  std::int64_t id = 0;
  std::string from;
  std::string to;
  SIMWEFT_FIELDS(id, from, to)
};

SIMWEFT_ENUM(Medium, voice, data)

/// How a message ended. Each has exactly one, when it is first heard or when its sender gives up.
struct Outcome {
  std::int64_t id = 0;
  std::string from;
  std::string to;
  std::string net;
  Medium medium = Medium::voice;
  bool delivered = false;
  /// 0 if the sender's queue was full.
  int attempts = 0;
  /// Since it entered the network; absent if it was lost.
  std::optional<Duration> delay;
  SIMWEFT_FIELDS(id, from, to, net, medium, delivered, attempts, delay)
};

}  // namespace simweft::radio
