#include "simweft/bus/bus.hpp"

#include "local_controller.hpp"
#include "rank_controller.hpp"
#include "simweft/core/encoding.hpp"
#include "snapshot.hpp"

namespace simweft {

std::string_view to_string(Status status) {
  return status == Status::finished ? "finished" : status == Status::failed ? "failed" : "interrupted";
}

class Bus::Impl {
 public:
  Impl(CouplingScheme& scheme, Monitor& monitor, BusOptions options)
      : system_(scheme, monitor, options.max_microsteps) {
    system_.gate = std::move(options.gate);
    if (options.ranks != nullptr) {
      controller_ = std::make_unique<bus::RankController>(system_, *options.ranks, options.carrier);
    } else {
      controller_ = std::make_unique<bus::LocalController>(system_, options);
    }
  }

  bus::System& system() { return system_; }

  Outcome run(Time until) {
    if (ended_) return outcome();
    if (until < Time{}) throw Error("a run cannot end at " + to_string(until));
    until_ = std::max(until_, until);
    system_.after_until = bus::arrival_tag({until_, 0}, 1ns, {});
    const Tag asked = system_.after_until;
    start_stations();
    timed([&] { controller_->run(); });
    if (system_.after_until < asked) until_ = system_.after_until.time - 1ns;
    if (system_.interrupted || system_.failure) {
      end();
    } else {
      system_.monitor.reached(std::max(until_, Time{}));
    }
    return outcome();
  }

  Outcome start() {
    start_stations();
    // Failures that come from starting are settled by the first tag, like any other.
    return system_.failure || system_.interrupted ? run({}) : outcome();
  }

  Time next() const {
    Time next = never;
    for (const bus::Station& station : system_.stations) next = std::min(next, station.due().time);
    return next;
  }

  void inject(Endpoint input, Value value) {
    const Tag sent{until_ + 1ns};
    bus::StationId id = 0;
    while (system_.wiring.position(id) != input.simulator) ++id;
    const Tag arrival = bus::arrival_tag(sent, {}, system_.wiring.participant(id).step);
    std::string bytes;
    encode(bytes, Value::list({sent.time, system_.wiring.scheme().input_path(input), value}));
    system_.ledger.outside_hash = hash_bytes(bytes, system_.ledger.outside_hash);
    bus::Inbox& inbox = system_.stations[id].inbox();
    inbox.push({arrival, sent, system_.wiring.size(), static_cast<std::uint32_t>(inbox.size()),
                bus::Delivery::from_outside + input.port, std::move(value)});
  }

  Outcome finish() {
    if (ended_) return outcome();
    system_.reached = {until_, 0};
    timed([&] {
      for_each_station([&](bus::Station& station) { station.finish(until_); });
      controller_->finish();
    });
    ran_to_the_end_ = true;
    end();
    return outcome();
  }

  Value save() {
    if (!started_ || ended_)
      throw Error("a run can be saved only after run() has finished, and before finish()");
    return bus::save_system(system_, until_);
  }

  void restore(const Value& state) {
    if (started_) throw Error("a run that has begun cannot take up a saved state");
    until_ = bus::restore_system(system_, state);
    started_ = true;
  }

 private:
  void start_stations() {
    if (std::exchange(started_, true)) return;
    timed([&] { for_each_station([](bus::Station& station) { station.start(); }); });
  }

  template <class Work>
  void timed(Work work) {
    const auto begin = bus::Stopwatch::Clock::now();
    work();
    system_.monitor.working(nullptr);
    elapsed_ += bus::Stopwatch::Clock::now() - begin;
  }

  template <class Call>
  void for_each_station(Call call) {
    for (bus::StationId id = 0; id < system_.wiring.size() && !system_.interrupted; ++id) {
      system_.monitor.working(system_.names[id]);
      system_.attempt([&] { call(system_.stations[id]); });
      system_.check(system_.stations[id]);
    }
  }

  /// The first tag whose messages are not part of the result.
  Tag cut() const {
    if (ran_to_the_end_) return never_tag;
    return system_.interrupted ? system_.reached : system_.failure ? system_.failure->tag : never_tag;
  }

  std::vector<bus::Delivery> undelivered() const {
    std::vector<bus::Delivery> late;
    for (const bus::Station& station : system_.stations) {
      for (bus::Delivery& delivery : station.inbox().contents()) {
        if (delivery.sent < cut() && delivery.arrival.time > until_) late.push_back(std::move(delivery));
      }
    }
    return late;
  }

  void end() {
    ended_ = true;
    if (system_.rules.trace_from.is_never()) return;
    std::vector<bus::Delivery> late = undelivered();
    std::ranges::sort(late, &bus::Delivery::precedes);
    try {
      for (const bus::Delivery& delivery : late) system_.ledger.trace_undelivered(delivery);
    } catch (const Error&) {
      ran_to_the_end_ = cut() == never_tag;
      if (!system_.failure) system_.halt({{until_, 0}, 0, current_run_error({}, {until_, 0})});
    }
  }

  Outcome outcome() const {
    Outcome outcome{.time = until_, .digest = system_.ledger.digest()};
    if (system_.interrupted) {
      outcome.status = Status::interrupted;
      outcome.time = system_.reached.time;
    } else if (system_.failure) {
      outcome.status = Status::failed;
      outcome.time = system_.failure->tag.time;
      outcome.failure = system_.failure->error;
    }
    const bool whole = cut() == never_tag;
    if (!whole) outcome.undelivered = undelivered().size();
    outcome.wall_seconds.resize(system_.wiring.size());
    for (bus::StationId id = 0; id < system_.wiring.size(); ++id) {
      const bus::Station& station = system_.stations[id];
      if (whole) outcome.undelivered += station.inbox().size();
      outcome.wall_seconds[system_.wiring.position(id)] =
          std::chrono::duration<double>(std::min(station.busy(), elapsed_)).count();
    }
    return outcome;
  }

  bus::System system_;
  std::unique_ptr<bus::Controller> controller_;
  Time until_ = Time::from_ns(-1);
  bus::Stopwatch::Clock::duration elapsed_{};
  bool started_ = false;
  bool ran_to_the_end_ = false;
  bool ended_ = false;
};

Bus::Bus(CouplingScheme& scheme, Monitor& monitor, BusOptions options)
    : impl_(std::make_unique<Impl>(scheme, monitor, std::move(options))) {}

Bus::~Bus() = default;

void Bus::observe(Observer& observer) { impl_->system().ledger.observe(observer); }

void Bus::trace(Tracer& tracer, Time from, Time to) {
  bus::System& system = impl_->system();
  system.rules.trace_from = from;
  system.rules.trace_to = to;
  system.ledger.trace(tracer, system.rules);
}

Outcome Bus::run(Time until) { return impl_->run(until); }
Outcome Bus::start() { return impl_->start(); }
Time Bus::next() const { return impl_->next(); }
void Bus::inject(Endpoint input, Value value) { impl_->inject(input, std::move(value)); }
Outcome Bus::finish() { return impl_->finish(); }
Value Bus::save() { return impl_->save(); }
void Bus::restore(const Value& state) { impl_->restore(state); }

}  // namespace simweft
