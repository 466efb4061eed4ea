#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "flight.hpp"
#include "simweft/bus/wall_clock.hpp"
#include "simweft/core/expression.hpp"
#include "simweft/steering/helm.hpp"

namespace simweft::steering {

/// Carries out hosts' commands, and keeps what they have ordered for the legs to come.
class Desk final : private Observer {
 public:
  Desk(Flight& flight, const Steering& steering);
  ~Desk() override;

  Helm& helm() { return helm_; }

  /// Answers the requests that have come, and those that wait for a pause if there is one.
  void serve();
  /// Tells the hosts how the run ended.
  void close(const Outcome& outcome);

  bool paused() const { return paused_; }
  bool stopped() const { return stopped_; }
  /// The clock that paces the next leg, or null.
  WallClock* clock() { return clock_ && !stepping_ ? &*clock_ : nullptr; }
  double speed() const { return speed_; }
  /// Makes the present time due now.
  void set_speed(std::optional<double> speed);

  /// The last time that the next leg may run.
  Time limit() const;
  /// Pauses if the leg has reached what was ordered.
  void leg_ended();

 private:
  struct Breakpoint {
    Endpoint port;
    std::optional<MessageExpression> condition;
    std::string text;
  };

  void sent(Tag tag, Endpoint from, const Value& value) override;

  /// Gives none for a command that is answered at the next pause.
  Value carry_out(std::string_view verb, std::string_view rest);
  Value status() const;
  Value measures() const;
  Value state(std::string_view name) const;
  Value pause(std::string_view time);
  Value step(std::string_view span);
  Value add_breakpoint(std::string_view words);
  Value send(const std::string& port, const std::string& value);
  Value switch_entity(std::string_view words);
  Value checkpoint(std::string_view path);
  void resume();
  void observe();
  /// Answers, with the refusals of switches that no host has heard of yet.
  void answer(Helm::Request& request, const Value& reply);

  Flight& flight_;
  Helm own_helm_;
  Helm& helm_;
  std::string checkpoint_;
  std::vector<Helm::Request> waiting_;

  std::atomic<bool> paused_;
  std::atomic<Time> paused_at_{Time::from_ns(-1)};
  bool stopped_ = false;
  bool stepping_ = false;
  /// The run pauses once everything up to and at this time is done.
  Time pause_after_ = never;
  std::optional<WallClock> clock_;
  double speed_ = 1;

  std::vector<Breakpoint> breakpoints_;
  bool observing_ = false;
  /// What a breakpoint has met since the run last went on.
  std::string met_;
  /// `entities.switches`, once a host has asked for a switch.
  std::optional<Endpoint> verdicts_;
  std::string refusals_;
};

}  // namespace simweft::steering
