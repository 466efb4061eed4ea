#include "simweft/steering/pilot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "desk.hpp"

namespace simweft {

class Pilot::Impl {
 public:
  Impl(const Parts& parts, BusOptions options, Steering asked, Checkpoint::Origin origin)
      : monitor_(parts.monitor),
        steering_(std::move(asked)),
        sliced_(options.threads > 1),
        flight_(parts, with_gate(std::move(options)), std::move(origin)),
        desk_(flight_, steering_) {
    Problems problems;
    if (steering_.resume)
      problems.attempt({steering_.resume_path}, [&] { flight_.restore(*steering_.resume); });
    if (problems.empty() && !steering_.checkpoint.empty()) {
      check_checkpoint_path(steering_.checkpoint);
      flight_.start();
      if (goes_on()) problems.attempt({"--checkpoint"}, [&] { flight_.bus.save(); });
    }
    for (const Intervention& intervention : steering_.replay) {
      problems.attempt({"--replay"}, [&] { parts.scheme.input(intervention.port); });
    }
    problems.throw_if_any();
    std::erase_if(steering_.replay, [&](const Intervention& past) { return past.time < flight_.now(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl() { monitor_.defer_interruption(false); }

  steering::Flight& flight() { return flight_; }

  Outcome run() {
    Outcome outcome;
    try {
      outcome = fly();
    } catch (const Error&) {
      outcome = flight_.outcome();
      outcome.status = Status::failed;
      outcome.failure = current_run_error({}, {flight_.now()});
    }
    outcome.time = std::max(outcome.time, Time{});
    desk_.close(outcome);
    return outcome;
  }

 private:
  BusOptions with_gate(BusOptions options) {
    if (!sliced_) options.gate = [this] { return !desk_.helm().has_requests() && !monitor_.asked_to_stop(); };
    return options;
  }

  bool goes_on() const { return flight_.outcome().status == Status::finished; }

  Outcome fly() {
    if (steering_.resume) flight_.inherit_rows(*steering_.resume);
    flight_.start();
    desk_.set_speed(steering_.speed);
    const bool saves = !steering_.checkpoint.empty();
    monitor_.defer_interruption(saves);
    while (goes_on() && flight_.done() < flight_.until && !desk_.stopped() && !monitor_.asked_to_stop()) {
      replay_due();
      desk_.serve();
      if (desk_.paused()) {
        desk_.helm().await(Monitor::patience);
      } else if (!desk_.stopped()) {
        leg();
      }
    }
    if (!goes_on()) return flight_.outcome();
    if (saves) {
      flight_.save(steering_.checkpoint);
      monitor_.log("checkpoint",
                   fmt::format("wrote {} {}", steering_.checkpoint, steering::position_text(flight_.done())));
    }
    monitor_.defer_interruption(false);
    if (flight_.done() == flight_.until) return flight_.bus.finish();
    Outcome outcome = flight_.outcome();
    outcome.status = Status::interrupted;
    outcome.undelivered = 0;
    if (flight_.now().ns() % 10 == 0) outcome.time = flight_.now();
    return outcome;
  }

  void replay_due() {
    for (; replayed_ < steering_.replay.size() && steering_.replay[replayed_].time == flight_.now();
         ++replayed_) {
      flight_.send(steering_.replay[replayed_].port, steering_.replay[replayed_].value);
    }
  }

  /// The first multiple of the checkpoints' interval that is still to come.
  Time next_checkpoint() const {
    const std::int64_t every = steering_.every.ns();
    const std::int64_t last = std::max<std::int64_t>(flight_.done().ns(), 0) / every * every;
    return every < flight_.until.ns() - last ? Time::from_ns(last + every) : never;
  }

  void leg() {
    const Time checkpoint = next_checkpoint();
    Time target = std::min({flight_.until, checkpoint, desk_.limit()});
    if (replayed_ < steering_.replay.size())
      target = std::min(target, steering_.replay[replayed_].time - 1ns);
    if (WallClock* clock = desk_.clock()) target = pace(*clock, target);
    if (target <= flight_.done()) return;

    const auto begin = std::chrono::steady_clock::now();
    flight_.advance(sliced_ ? slice(target) : target);
    const bool quick = std::chrono::steady_clock::now() - begin < Monitor::patience;
    slice_ = std::clamp<Duration>(quick ? slice_ + slice_ : slice_ / 2, 1ns, flight_.until / 100 + 1ns);
    if (!goes_on()) return;

    desk_.leg_ended();
    if (WallClock* clock = desk_.clock()) {
      if (const auto lag = clock->news_of_lag(flight_.done())) {
        monitor_.log("realtime", fmt::format("{} behind the wall clock {}", to_string(*lag),
                                             steering::position_text(flight_.done())));
      }
    }
    if (flight_.done() != checkpoint) return;
    try {
      flight_.save(steering_.checkpoint);
    } catch (const Error& error) {
      // The run is worth more than this checkpoint, and the last one is still whole.
      monitor_.log("checkpoint", error.message());
    }
  }

  /// Waits until an event or `target` is due, or a host asks, and returns how far the run may then go.
  Time pace(const WallClock& clock, Time target) {
    const Time due = std::min(target, flight_.bus.next());
    monitor_.working(monitor_.intern("the wall clock"));
    if (clock.until(due) > 0ns)
      desk_.helm().await(std::min<std::chrono::nanoseconds>(clock.until(due), Monitor::patience));
    const std::chrono::nanoseconds early = clock.until(due);
    if (early <= 0ns) return due;
    // Whole milliseconds give a host's inputs round times.
    const double present =
        std::chrono::duration<double, std::milli>(-clock.until(flight_.now())).count() * desk_.speed() +
        flight_.now().seconds() * 1e3;
    return std::min(Duration(1ms) * static_cast<std::int64_t>(present), due) - 1ns;
  }

  /// On several threads a leg cannot be cut short, so each is sized to take a moment.
  Time slice(Time target) const {
    const Time first = flight_.bus.next();
    return first >= target || target - first <= slice_ ? target : first + slice_;
  }

  Monitor& monitor_;
  Steering steering_;
  bool sliced_;
  steering::Flight flight_;
  steering::Desk desk_;
  std::size_t replayed_ = 0;
  Duration slice_ = 1ms;
};

Pilot::Pilot(const Parts& parts, BusOptions options, Steering steering, Checkpoint::Origin origin)
    : impl_(std::make_unique<Impl>(parts, std::move(options), std::move(steering), std::move(origin))) {}

Pilot::~Pilot() = default;

Bus& Pilot::bus() { return impl_->flight().bus; }

void Pilot::stored_as(const std::string& results, std::int64_t run) {
  impl_->flight().rows = {std::filesystem::absolute(results), run};
}

Outcome Pilot::run() { return impl_->run(); }

}  // namespace simweft
