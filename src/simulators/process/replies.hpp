#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "simweft/bus/simulator.hpp"

// The parts of a program's replies. Each function throws an Error that says what is wrong with its part.
namespace simweft::process {

/// The JSON object on a line.
Value read_object(std::string_view line);

/// The ports that the first reply declares under `key`.
std::vector<Port> read_ports(const Value& reply, std::string_view key);

/// What the protocol ignores in a first reply with good ports, although it is surely meant to count.
std::vector<std::string> ignored_slips(const Value& reply);

/// Whether the first reply announces `ability`.
bool announces(const Value& reply, std::string_view ability);

/// The time of the next event, which is not before `now`.
Time read_next(const Value& reply, Time now);

/// Reads the outputs in replies.
class OutputReader {
 public:
  OutputReader() = default;
  /// The ports must outlive it.
  explicit OutputReader(std::span<const Port> ports);

  void read(const Value& reply, std::vector<Message>& outputs) const;

 private:
  Message read_message(const Value& pair) const;

  std::span<const Port> ports_;
  std::unordered_map<std::string_view, std::uint32_t> positions_;
};

}  // namespace simweft::process
