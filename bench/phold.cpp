// PHOLD: tokens wander between nodes at random times.

#include "kernel_run.hpp"

namespace simweft::bench {
namespace {

constexpr std::size_t phold_neighbours = 4;

struct PholdNode {
  struct In {
    Input<int> token;
    SIMWEFT_FIELDS(token)
  };
  struct Out {
    std::array<Output<int>, phold_neighbours> to;
    SIMWEFT_FIELDS(to)
  };
  struct State {
    Duration left;
    Counts counts;
    std::uint32_t tokens = 1;
    std::uint32_t way = 0;
  };

  void init(State& s, Context& c) const { plan(s, c.random()); }
  Duration time_advance(const State& s) const { return s.left; }
  void output(const State& s, Out& y) const { y.to[s.way].send(1); }
  void internal(State& s, Context& c) const {
    ++s.counts.internal;
    --s.tokens;
    plan(s, c.random());
  }
  void external(State& s, Duration elapsed, const In& x, Context& c) const {
    s.counts.receive(x.token.size());
    s.tokens += x.token.size();
    s.left = std::min(s.left - elapsed, seconds(c.random().exponential(1.0)));
  }

  static void plan(State& s, Random& random) {
    s.way = random.below(phold_neighbours);
    s.left = s.tokens == 0 ? never : seconds(random.exponential(1.0) / s.tokens);
  }
};

struct Phold {
  std::size_t size;

  void build(Parts<Phold>& parts) const {
    std::vector<PartId> nodes(size);
    for (std::size_t i = 0; i < size; ++i) nodes[i] = parts.add<PholdNode>("node", i).id;
    for (const PartId node : nodes) {
      for (const auto& way : Part<PholdNode>(node).out.to) {
        parts.link(way, Part<PholdNode>(nodes[parts.random().below(size)]).in.token);
      }
    }
  }
};

}  // namespace

Figures phold(const Arguments& arguments) {
  return run_kernel<PholdNode>(Phold{static_cast<std::size_t>(arguments.number(1))},
                               std::chrono::seconds(arguments.number(2)));
}

}  // namespace simweft::bench
