// Loads that are awkward for a kernel: uneven delays, cancelled events, heavy messages, fan-in and removal.

#include <cmath>

#include "kernel_run.hpp"

namespace simweft::bench {
namespace {

struct Countdown {
  Duration left;
  Counts counts;
};

/// `size` copies of a model. Each sends to `listeners` others, drawn from the first `audience`.
template <class Member>
struct Crowd {
  Member member;
  std::int64_t size;
  int listeners = 0;
  std::int64_t audience = size;

  void build(Parts<Crowd>& parts) const {
    std::vector<PartId> ids(size);
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = parts.add("member", i, member).id;
    if constexpr (requires { typename Member::Out; }) {
      for (const PartId id : ids) {
        const std::uint64_t first = parts.random().below(audience);
        for (int i = 0; i < std::min<std::int64_t>(listeners, audience); ++i) {
          parts.link(Part<Member>(id).out.news, Part<Member>(ids[(first + i) % audience]).in.news);
        }
      }
    }
  }
};

template <class Member>
Figures run_crowd(const Crowd<Member>& crowd, const Arguments& arguments) {
  return run_kernel<Member>(crowd, std::chrono::seconds(arguments.number(2)));
}

/// Waits again and again, for as long as `draw` says.
struct Sleeper {
  double (*draw)(Random&);
  /// The events that are still to come, of all sleepers.
  std::int64_t* events_left;

  using State = Countdown;

  void init(State& s, Context& c) const { s.left = seconds(draw(c.random())); }
  Duration time_advance(const State& s) const { return s.left; }
  void internal(State& s, Context& c) const {
    ++s.counts.internal;
    s.left = --*events_left > 0 ? seconds(draw(c.random())) : never;
  }
};

/// Sends `message` about once a second. With `restless`, an arrival draws its time anew.
template <class Payload>
struct Gossip {
  const Payload* message;
  bool restless = false;

  struct In {
    Input<Payload> news;
    SIMWEFT_FIELDS(news)
  };
  struct Out {
    Output<Payload> news;
    SIMWEFT_FIELDS(news)
  };
  using State = Countdown;

  void init(State& s, Context& c) const { s.left = c.random().exponential(Duration(1s)); }
  Duration time_advance(const State& s) const { return s.left; }
  void output(const State& /*s*/, Out& y) const { y.news.send(*message); }
  void internal(State& s, Context& c) const {
    ++s.counts.internal;
    init(s, c);
  }
  void external(State& s, Duration elapsed, const In& x, Context& c) const {
    s.counts.receive(x.news.size());
    s.left -= elapsed;
    if (restless) init(s, c);
  }
};

struct Rumour {
  std::string name;
  double x = 0;
  double y = 0;
  std::vector<double> track;
};

/// Lives for about a second, and leaves one heir, which has a link of its own.
struct Mayfly {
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
    bool spent = false;
  };

  void init(State& s, Context& c) const { s.left = c.random().exponential(Duration(1s)); }
  Duration time_advance(const State& s) const { return s.left; }
  void output(const State& /*s*/, Out& y) const { y.news.send(1); }
  void internal(State& s) const {
    ++s.counts.internal;
    s.spent = true;
    s.left = never;
  }
  void external(State& s, Duration elapsed, const In& x) const {
    s.counts.receive(x.news.size());
    if (!s.spent) s.left -= elapsed;
  }
  void restructure(State& s, Structure<Mayfly>& structure) const {
    if (!s.spent) return;
    const Counts inherited = s.counts;
    const Part<Mayfly> heir = structure.clone();
    structure.state(heir) = {structure.random().exponential(Duration(1s)), inherited};
    structure.link(heir.out.news, heir.in.news);
    structure.remove(structure.self().id);
  }
};

constexpr int greeting = 1;

}  // namespace

Figures delays(const Arguments& arguments) {
  std::int64_t events_left = arguments.number(2);
  Sleeper sleeper{nullptr, &events_left};
  const std::string& shape = arguments.words[3];
  if (shape == "even") {
    sleeper.draw = [](Random& random) { return random.exponential(1.0); };
  } else if (shape == "skewed") {
    sleeper.draw = [](Random& random) { return std::pow(10.0, random.uniform(-6.0, 4.0)); };
  } else if (shape == "bimodal") {
    sleeper.draw = [](Random& random) {
      return random.chance(0.9) ? random.uniform(0.0, 1e-3) : random.uniform(1000.0, 1001.0);
    };
  } else {
    throw Error("expected even, skewed or bimodal, but got " + in_quotes(shape));
  }
  return run_kernel<Sleeper>(Crowd<Sleeper>{sleeper, arguments.number(1)}, [](Kernel& kernel) {
    while (kernel.next().time != never) kernel.run(kernel.next().time + 1h);
  });
}

Figures reschedule(const Arguments& arguments) {
  return run_crowd<Gossip<int>>({{&greeting, true}, arguments.number(1), 8}, arguments);
}

Figures payload(const Arguments& arguments) {
  const Rumour rumour{std::string(100, 'x'), 1, 2, std::vector<double>(8)};
  const std::string& shape = arguments.words[3];
  if (shape == "string")
    return run_crowd<Gossip<std::string>>({{&rumour.name}, arguments.number(1), 2}, arguments);
  if (shape == "record") return run_crowd<Gossip<Rumour>>({{&rumour}, arguments.number(1), 2}, arguments);
  throw Error("expected string or record, but got " + in_quotes(shape));
}

Figures fan_in(const Arguments& arguments) {
  return run_crowd<Gossip<int>>({{&greeting}, arguments.number(1), 1, 1}, arguments);
}

Figures churn(const Arguments& arguments) {
  return run_crowd<Mayfly>({{}, arguments.number(1), 1, 1}, arguments);
}

}  // namespace simweft::bench
