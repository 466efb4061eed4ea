#pragma once

#include <array>
#include <vector>

#include "simweft/devs/model.hpp"

namespace simweft::standard {

inline constexpr std::size_t max_ways = 16;

/// How a router picks a way: each in turn, at random by `weights`, or by the number in a `field` of the
/// message.
SIMWEFT_ENUM(Policy, turns, random, field)

/// Sends each message on by one of its first `ways` outputs, out1, out2 and so on, at the next microstep.
template <class T>
struct Router {
  std::uint32_t ways = 2;
  Policy policy = Policy::turns;
  /// By default all ways are equally likely.
  std::vector<double> weights;
  /// By default the message itself is the number.
  std::string field;
  SIMWEFT_FIELDS(ways, policy, weights, field)

  struct In {
    Input<T> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    std::array<Output<T>, max_ways> out;
    SIMWEFT_FIELDS(out)
  };
  struct State {
    std::vector<std::pair<std::uint32_t, T>> held;
    std::uint32_t turn = 0;
    SIMWEFT_FIELDS(held, turn)
  };

  void validate() const {
    if (ways < 1 || ways > max_ways)
      throw ParameterError("ways", "must be from 1 to " + std::to_string(max_ways));
    if (!field.empty() && policy != Policy::field) throw ParameterError("field", "needs policy = \"field\"");
    if (weights.empty()) return;
    if (policy != Policy::random) throw ParameterError("weights", "need policy = \"random\"");
    if (weights.size() != ways) throw ParameterError("weights", "must be as many as `ways`");
    if (std::ranges::min(weights) < 0 || !(total_weight() > 0) || !std::isfinite(total_weight())) {
      throw ParameterError("weights", "must be finite, not negative and not all zero");
    }
  }
  Duration time_advance(const State& s) const { return s.held.empty() ? never : Duration{}; }
  void output(const State& s, Out& y) const {
    for (const auto& [way, message] : s.held) y.out[way].send(message);
  }
  void internal(State& s) const { s.held.clear(); }
  void external(State& s, Duration /*elapsed*/, const In& x, Context& c) const {
    for (const T& message : x.in) {
      const std::uint32_t way = policy == Policy::turns    ? std::exchange(s.turn, (s.turn + 1) % ways)
                                : policy == Policy::random ? random_way(c.random())
                                                           : named_way(message);
      s.held.emplace_back(way, message);
    }
  }

  double total_weight() const {
    double total = 0;
    for (const double weight : weights) total += weight;
    return total;
  }
  std::uint32_t random_way(Random& random) const {
    if (weights.empty()) return static_cast<std::uint32_t>(random.below(ways));
    double left = random.uniform(0, total_weight());
    std::uint32_t way = 0;
    for (; way + 1 < ways && left >= weights[way]; ++way) left -= weights[way];
    return way;
  }
  std::uint32_t named_way([[maybe_unused]] const T& message) const {
    Value value;
    if constexpr (Encodable<T>) value = to_value(message);
    const std::int64_t way = conform(field.empty() ? value : value.at(field), {Kind::integer}).integer();
    if (way < 1 || way > ways) {
      throw Error("a message asks for the way " + std::to_string(way) + " of " + std::to_string(ways));
    }
    return static_cast<std::uint32_t>(way - 1);
  }
};

}  // namespace simweft::standard
