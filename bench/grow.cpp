// Growth by cloning: at each event a member messages its parent and clones itself.

#include "kernel_run.hpp"

namespace simweft::bench {
namespace {

struct Grower {
  bool in_step;
  /// The births that are still to come. Members share it, as none can see the size of the whole.
  std::int64_t* births_left;

  struct In {
    Input<int> news;
    SIMWEFT_FIELDS(news)
  };
  struct Out {
    Output<int> news;
    SIMWEFT_FIELDS(news)
  };
  struct State {
    Duration left;
    Counts counts;
    bool ripe = false;
  };

  Duration lifetime(Random& random) const {
    return in_step ? Duration(1s) : random.exponential(Duration(1s));
  }

  void init(State& s, Context& c) const { s.left = lifetime(c.random()); }
  Duration time_advance(const State& s) const { return s.left; }
  void output(const State& /*s*/, Out& y) const { y.news.send(1); }
  void internal(State& s, Context& c) const {
    ++s.counts.internal;
    s.ripe = true;
    s.left = lifetime(c.random());
  }
  void external(State& s, Duration elapsed, const In& x) const {
    s.counts.receive(x.news.size());
    s.left -= elapsed;
  }
  void restructure(State& s, Structure<Grower>& structure) const {
    if (!std::exchange(s.ripe, false) || *births_left == 0) return;
    --*births_left;
    const Part<Grower> child = structure.clone();
    structure.state(child) = {lifetime(structure.random())};
    structure.link(child.out.news, structure.self().in.news);
  }
};

}  // namespace

Figures grow(const Arguments& arguments) {
  std::int64_t births_left = arguments.number(1) - 1;
  const std::string& mode = arguments.words[2];
  if (mode != "sync" && mode != "async") throw Error("expected sync or async, but got " + in_quotes(mode));
  return run_kernel<Grower>(Grower{mode == "sync", &births_left}, [&](Kernel& kernel) {
    while (births_left > 0) kernel.run(kernel.next().time);
  });
}

}  // namespace simweft::bench
