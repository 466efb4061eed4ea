#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "simweft/bus/bus.hpp"

namespace simweft::test {

/// A message as an Observer sees it.
struct Sent {
  Tag tag;
  Endpoint from;
  Value value;

  friend bool operator==(const Sent&, const Sent&) = default;
};
std::ostream& operator<<(std::ostream& out, const Sent& sent);

/// Keeps all that a bus sends.
struct SentLog final : Observer {
  void sent(Tag tag, Endpoint from, const Value& value) override { messages.push_back({tag, from, value}); }

  std::vector<Sent> messages;
};

struct ReferenceRun {
  std::vector<Sent> messages;
  std::uint64_t undelivered = 0;
  /// The tag of the failure, or never_tag.
  Tag failed_at = never_tag;
  /// The simulator that failed; empty for a loop.
  std::string failed;
};

/// Runs any scheme by the rules of time, taken word for word and with no thought for speed. It shares no code
/// with the bus.
ReferenceRun run_reference(CouplingScheme& scheme, Time until, std::uint64_t max_microsteps = 100'000);

}  // namespace simweft::test
