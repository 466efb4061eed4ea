#pragma once

#include <vector>

#include "mail.hpp"
#include "simweft/devs/model.hpp"

namespace simweft::wargame {

/// A node of the tree that takes a message to the unit `message.to`. A link to every unit would wake them
/// all.
template <class Message>
struct Dispatcher {
  static constexpr unsigned bits = 6;
  static constexpr UnitIndex branches = 1U << bits;

  /// 0 next to the units.
  unsigned level = 0;

  struct In {
    Input<Message> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    std::array<Output<Message>, branches> out;
    SIMWEFT_FIELDS(out)
  };
  struct State {
    std::vector<Message> held;
    SIMWEFT_FIELDS(held)
  };

  Duration time_advance(const State& s) const { return s.held.empty() ? never : Duration{}; }
  void output(const State& s, Out& y) const {
    for (const Message& message : s.held) y.out[(message.to >> (bits * level)) % branches].send(message);
  }
  void internal(State& s) const { s.held.clear(); }
  void external(State& s, Duration /*elapsed*/, const In& x) const {
    s.held.insert(s.held.end(), x.in.begin(), x.in.end());
  }
};

/// Adds a tree that leads to `ports`, one for each unit, and returns its input.
template <class Message>
Input<Message> add_dispatchers(Builder& parts, std::string_view name, std::vector<Input<Message>> ports) {
  using Node = Dispatcher<Message>;
  std::size_t count = 0;
  for (unsigned level = 0; level == 0 || ports.size() > 1; ++level) {
    std::vector<Input<Message>> nodes;
    for (std::size_t first = 0; first < ports.size(); first += Node::branches) {
      const Part<Node> node = parts.add(name, count++, Node{level});
      for (std::size_t i = first; i < ports.size() && i < first + Node::branches; ++i)
        parts.link(node.out.out[i - first], ports[i]);
      nodes.push_back(node.in.in);
    }
    ports = std::move(nodes);
  }
  return ports.front();
}

}  // namespace simweft::wargame
