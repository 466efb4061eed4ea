// DEVStone, with the topologies of xDEVS and Cadmium and no busy work.

#include "kernel_run.hpp"
#include "simweft/models/std/source.hpp"

namespace simweft::bench {
namespace {

using Token = std::int64_t;

struct Stone {
  struct In {
    Input<Token> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    Output<Token> out;
    SIMWEFT_FIELDS(out)
  };
  struct State {
    Counts counts;
    bool active = false;
  };

  Duration time_advance(const State& s) const { return s.active ? Duration{} : never; }
  void output(const State& /*s*/, Out& y) const { y.out.send(0); }
  void internal(State& s) const {
    ++s.counts.internal;
    s.active = false;
  }
  void external(State& s, Duration /*elapsed*/, const In& x) const {
    s.counts.receive(x.in.size());
    s.active = true;
  }
};

enum class Topology : std::uint8_t { li, hi, ho, homod };

struct Level {
  Topology topology;
  std::size_t width;
  std::int64_t depth;

  struct In {
    Input<Token> in1, in2;
    SIMWEFT_FIELDS(in1, in2)
  };
  struct Out {
    Output<Token> out1, out2;
    SIMWEFT_FIELDS(out1, out2)
  };

  void build(Parts<Level>& parts) const {
    if (depth == 1) {
      const auto stone = parts.add<Stone>("stone");
      parts.link(parts.in.in1, stone.in.in);
      parts.link(stone.out.out, parts.out.out1);
      return;
    }
    const auto inner = parts.add("inner", Level{topology, width, depth - 1});
    parts.link(parts.in.in1, inner.in.in1);
    parts.link(inner.out.out1, parts.out.out1);
    if (topology == Topology::ho) parts.link(parts.in.in1, inner.in.in2);
    topology == Topology::homod ? build_rows(parts, inner) : build_chain(parts);
  }

  void build_chain(Parts<Level>& parts) const {
    Output<Token> before;
    for (std::size_t i = 0; i + 1 < width; ++i) {
      const auto stone = parts.add<Stone>("stone", i);
      parts.link(topology == Topology::ho ? parts.in.in2 : parts.in.in1, stone.in.in);
      if (topology == Topology::ho) parts.link(stone.out.out, parts.out.out2);
      if (topology != Topology::li && i > 0) parts.link(before, stone.in.in);
      before = stone.out.out;
    }
  }

  void build_rows(Parts<Level>& parts, const Part<Level>& inner) const {
    std::vector<Part<Stone>> above;
    std::size_t count = 0;
    for (std::size_t row = 0; row < width; ++row) {
      std::vector<Part<Stone>> stones;
      for (std::size_t i = 0; i < width - std::max<std::size_t>(row, 1); ++i) {
        const auto stone = stones.emplace_back(parts.add<Stone>("stone", count++));
        if (row == 0 || i == 0) parts.link(parts.in.in2, stone.in.in);
        if (row == 0) {
          parts.link(stone.out.out, inner.in.in2);
        } else if (row == 1) {
          for (const auto& receiver : above) parts.link(stone.out.out, receiver.in.in);
        } else {
          parts.link(stone.out.out, above[i + 1].in.in);
        }
      }
      above = std::move(stones);
    }
  }
};

struct DevStone {
  Level top;
  std::uint32_t injections;

  void build(Parts<DevStone>& parts) const {
    const auto source = parts.add("source", standard::Source{.start = Duration{}, .limit = injections});
    const auto level = parts.add("top", top);
    parts.link(source.out.out, level.in.in1);
    parts.link(source.out.out, level.in.in2);
  }
};

}  // namespace

Figures devstone(const Arguments& arguments) {
  const std::string& name = arguments.words.front();
  const Topology topology = name == "LI"   ? Topology::li
                            : name == "HI" ? Topology::hi
                            : name == "HO" ? Topology::ho
                                           : Topology::homod;
  const Level top{topology, static_cast<std::size_t>(arguments.number(1)), arguments.number(2)};
  return run_kernel<Stone>(DevStone{top, static_cast<std::uint32_t>(arguments.number(3))}, never);
}

}  // namespace simweft::bench
