#pragma once

#include "simweft/models/std/timing.hpp"

namespace simweft::standard {

/// A first-come, first-served queue in front of one or more servers.
template <class Job>
struct Server {
  Duration service = 1s;
  Distribution distribution = Distribution::fixed;
  Duration spread;
  std::uint32_t servers = 1;
  /// The most jobs that can wait; by default there is no end.
  std::optional<std::uint32_t> capacity;
  SIMWEFT_FIELDS(service, distribution, spread, servers, capacity)

  struct In {
    Input<Job> in;
    SIMWEFT_FIELDS(in)
  };
  struct Out {
    Output<Job> out;
    /// Each job that found the queue full.
    Output<Job> dropped;
    /// With each job that leaves, how long it waited before its service began.
    Output<double, "s"> wait;
    /// The jobs that are waiting or in service, at time 0 and after each change.
    Output<std::int64_t> in_system;
    SIMWEFT_FIELDS(out, dropped, wait, in_system)
  };
  struct Visit {
    Job job;
    /// The time of its arrival while it waits, and then its wait.
    Duration clock;
    SIMWEFT_FIELDS(job, clock)
  };
  struct State {
    Fifo<Visit> queue;
    Timetable<Visit> serving;
    std::vector<Job> refused;
    std::int64_t reported = -1;
    SIMWEFT_FIELDS(queue, serving, refused, reported)

    std::int64_t size() const { return static_cast<std::int64_t>(queue.size() + serving.items.size()); }
  };

  void validate() const {
    check_timing("service", distribution, service, spread);
    if (servers == 0) throw ParameterError("servers", "must be at least 1");
  }
  Duration time_advance(const State& s) const {
    return s.reported != s.size() || !s.refused.empty() ? Duration{} : s.serving.time_left();
  }
  void output(const State& s, Out& y, const Context& c) const {
    std::int64_t size = s.size();
    s.serving.for_each_due(c.now(), [&](const Visit& visit) {
      y.out.send(visit.job);
      y.wait.send(visit.clock.seconds());
      --size;
    });
    for (const Job& job : s.refused) y.dropped.send(job);
    if (size != s.reported) y.in_system.send(size);
  }
  void internal(State& s, Context& c) const {
    s.serving.pass(c.now());
    s.refused.clear();
    s.reported = s.size();
    serve(s, c);
  }
  void external(State& s, Duration /*elapsed*/, const In& x, Context& c) const {
    s.serving.now = c.now();
    for (const Job& job : x.in) {
      if (capacity && s.size() >= std::int64_t{servers} + *capacity) {
        s.refused.push_back(job);
      } else {
        s.queue.push({job, c.now()});
      }
    }
    serve(s, c);
  }

  void serve(State& s, Context& c) const {
    for (; !s.queue.empty() && s.serving.items.size() < servers; s.queue.pop()) {
      Visit& first = s.queue.front();
      s.serving.add(draw(c.random(), distribution, service, spread),
                    {std::move(first.job), c.now() - first.clock});
    }
  }
};

}  // namespace simweft::standard
