#include <simweft/devs/registry.hpp>

namespace my {

using namespace simweft;

/// Any struct with a field list can travel on a link.
struct Order {
  Time placed{};
  SIMWEFT_FIELDS(placed)
};

/// Places orders at random times.
struct Customers {
  Duration mean_gap = 10min;  // Members are parameters, which a scenario may set.
  SIMWEFT_FIELDS(mean_gap)

  struct Out {
    Output<Order> orders;
    SIMWEFT_FIELDS(orders)
  };
  struct State {
    Duration gap{};
    SIMWEFT_FIELDS(gap)
  };

  void init(State& s, Context& context) const { internal(s, context); }
  Duration time_advance(const State& s) const { return s.gap; }
  void output(const State&, Out& y, const Context& context) const { y.orders.send({context.now()}); }
  void internal(State& s, Context& context) const { s.gap = context.random().exponential(mean_gap); }
};

/// Works on one order at a time, and reports how long each took from its placing.
struct Workshop {
  Duration service = 5min;
  SIMWEFT_FIELDS(service)

  struct In {
    Input<Order> orders;
    SIMWEFT_FIELDS(orders)
  };
  struct Out {
    Output<double, "s"> lead_time;
    SIMWEFT_FIELDS(lead_time)
  };
  struct State {
    Fifo<Order> queue;
    Duration left = never;
    SIMWEFT_FIELDS(queue, left)
  };

  /// The time until the next event of its own, at which `output` and then `internal` are called.
  Duration time_advance(const State& s) const { return s.left; }

  void output(const State& s, Out& y, const Context& context) const {
    y.lead_time.send((context.now() - s.queue.front().placed).seconds());
  }

  void internal(State& s) const {
    s.queue.pop();
    s.left = s.queue.empty() ? never : service;
  }

  /// Called when inputs arrive, `elapsed` after the last transition.
  void external(State& s, Duration elapsed, const In& x) const {
    s.left = s.queue.empty() ? service : s.left - elapsed;
    for (const Order& order : x.orders) s.queue.push(order);
  }
};

}  // namespace my

SIMWEFT_PLUGIN(registry) {
  registry.add<my::Customers>("my.Customers", "Places orders at random times.");
  registry.add<my::Workshop>("my.Workshop", "Works on one order at a time.");
}
