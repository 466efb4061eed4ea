#include <algorithm>

#include "unit.hpp"

namespace simweft::wargame {
namespace {

/// The decisions of one unit in one transition.
class Commander {
 public:
  Commander(Member self, Command::State& state, Random& random) : self_(self), s_(state), random_(random) {}

  void operator()(const Status& status) {
    s_.status = status;
    s_.outbox.status = true;
    const bool broken = status.strength <= self_.type().breakpoint * self_.row().strength;
    if (broken != s_.broken) {
      s_.broken = broken;
      set_goal(broken ? self_.row().start : self_.row().objective, false);
    }
    if (!status.active) s_.calls.clear();
    if (!status.active || broken) engage(nobody);
  }

  void operator()(const Call& call) {
    if (!s_.status.active || s_.now > call.seen + self_.doctrine().stale) return;
    if (self_.type().gun_range > 0) return s_.outbox.missions.push_back(call);
    pass_on(call.target, call.seen, s_.now + self_.doctrine().decision);
  }

  void operator()(const Directive& order) {
    // No call is as fresh as `never`, and it does not go stale.
    if (order.task == Task::fire) return s_.outbox.missions.push_back({.target = order.place, .seen = never});
    set_goal(order.task == Task::move ? std::optional(order.place) : std::nullopt, true);
  }

  void operator()(const Sight& noticed) {
    if (!s_.status.active || s_.broken) return;
    const std::span<const Contact> all = noticed.contacts();
    const auto first_beyond = [&](double range) {
      return std::ranges::upper_bound(all, range, {}, &Contact::distance);
    };
    const std::span<const Contact> near(all.begin(), first_beyond(self_.type().range));
    if (self_.type().kill_rate > 0 && std::ranges::count(near, s_.target, &Contact::unit) == 0)
      engage(near.empty() ? nobody : pick(near).unit);

    const std::span<const Contact> far(first_beyond(self_.doctrine().danger_close), all.end());
    if (far.empty() || s_.now < s_.next_call || self_.row().calls.empty()) return;
    // Observers who see the same enemy at one tick do not all speak at once.
    const Duration hesitation = self_.doctrine().decision * random_.uniform();
    s_.next_call = s_.now + self_.type().call_interval.value_or(1min);
    pass_on(pick(far).at, s_.now, s_.now + hesitation);
  }

 private:
  const Contact& pick(std::span<const Contact> contacts) { return contacts[random_.below(contacts.size())]; }

  void set_goal(std::optional<Point> goal, bool presses_on) {
    s_.goal = goal;
    s_.presses_on = presses_on;
    s_.outbox.course = true;
  }

  void engage(UnitIndex target) {
    if (target == s_.target) return;
    s_.target = target;
    s_.outbox.target = s_.outbox.course = true;
  }

  void pass_on(Point target, Time seen, Time when) {
    const std::span<const UnitIndex> callees = self_.row().calls;
    if (callees.empty()) return;
    if (!s_.calls.empty()) when = std::max(when, s_.calls.back().first);
    s_.calls.push({when, {self_.index, callees[s_.calls_made++ % callees.size()], target, seen}});
  }

  Member self_;
  Command::State& s_;
  Random& random_;
};

}  // namespace

void Command::init(State& s) const {
  s.goal = self.row().objective;
  s.calls_made = self.index;
}

Duration Command::time_advance(const State& s) const {
  if (s.outbox.status || s.outbox.course || s.outbox.target || !s.outbox.missions.empty()) return {};
  return s.calls.empty() ? never : s.calls.front().first - s.now;
}

void Command::output(const State& s, Out& y, const Context& context) const {
  if (s.outbox.status) y.status.send(s.status);
  if (s.outbox.status || s.outbox.course)
    y.course.send({s.target == nobody || s.presses_on ? s.goal : std::nullopt});
  if (s.outbox.target) y.target.send(s.target);
  for (const Call& mission : s.outbox.missions) y.mission.send(mission);
  if (!s.calls.empty() && s.calls.front().first <= context.now()) y.call.send(s.calls.front().second);
}

void Command::internal(State& s, Context& context) const {
  s.now = context.now();
  s.outbox = {};
  if (!s.calls.empty() && s.calls.front().first <= s.now) s.calls.pop();
}

void Command::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  s.now = context.now();
  Commander commander(self, s, context.random());
  for (const Mail& mail : x.mail) std::visit(commander, mail.content);
  for (const Sight& noticed : x.noticed) commander(noticed);
}

}  // namespace simweft::wargame
