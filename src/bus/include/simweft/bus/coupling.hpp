#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simweft/bus/simulator.hpp"
#include "simweft/core/error.hpp"

namespace simweft {

/// A simulator with its place on the bus.
struct Participant {
  std::string name;
  std::unique_ptr<Simulator> simulator;
  /// If above zero, each input waits for the first multiple of it.
  Duration step;
  /// Whether the bus added it for a link. Its ports are not the user's to record or to draw.
  bool hidden = false;
  /// Where it runs, if the bus is spread over ranks.
  unsigned rank = 0;
};

/// A port of a simulator, by their positions.
struct Endpoint {
  std::uint32_t simulator = 0;
  std::uint32_t port = 0;

  friend auto operator<=>(const Endpoint&, const Endpoint&) = default;
};

/// What a link does to its messages, in this order: expression, integral or average, unit conversion, delay.
struct LinkOptions {
  Duration delay;

  /// A MessageExpression, or empty.
  std::string expression;
  /// The unit of the expression's result; by default the sender's.
  std::optional<std::string> unit;

  /// With either, the link holds each value until the next, and at each multiple of `period` sends the
  /// integral or the time average over the period that has just ended. Until the first value an integral is
  /// 0 and there is no average.
  enum class Reduce : std::uint8_t { none, integrate, average };
  Reduce reduce = Reduce::none;
  Duration period;
};

struct Link {
  Endpoint from;
  Endpoint to;
  Duration delay;
  /// Turns what is sent into what arrives; empty if it passes as it is.
  std::function<Value(const Value&, Time)> transform;
};

/// The simulators of one run and the links between their ports.
class CouplingScheme {
 public:
  /// Returns the simulator's position. Throws an Error if the name is taken.
  std::uint32_t add(std::string name, std::unique_ptr<Simulator> simulator, Duration step = {},
                    unsigned rank = 0, bool hidden = false);

  /// The port that "simulator.port" names, or an Error with a hint. A simulator's name holds no dot.
  Endpoint output(std::string_view path) const;
  Endpoint input(std::string_view path) const;

  /// Throws an Error that names both ports if what `from` sends does not fit `to`.
  void link(Endpoint from, Endpoint to, const LinkOptions& options = {});

  const std::vector<Participant>& participants() const { return participants_; }
  const std::vector<Link>& links() const { return links_; }
  const Port& output_port(Endpoint at) const;
  const Port& input_port(Endpoint at) const;
  /// "simulator.port".
  std::string output_path(Endpoint at) const;
  std::string input_path(Endpoint at) const;

 private:
  Endpoint find(std::string_view path, bool output) const;
  void link_reduced(Endpoint from, Endpoint to, const LinkOptions& options);
  [[noreturn]] void refuse(Endpoint from, Endpoint to, const LinkOptions& options, const Error& reason) const;

  std::vector<Participant> participants_;
  std::map<std::string, std::uint32_t, std::less<>> positions_;
  std::vector<Link> links_;
};

}  // namespace simweft
