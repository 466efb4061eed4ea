#include "simweft/models/radio/network.hpp"

#include <algorithm>
#include <cmath>

namespace simweft::radio {
namespace {

/// One transition of a network.
class Step {
 public:
  Step(const Network& network, Network::State& state, Context& context)
      : link_(network.link), procedure_(network.procedure), s_(state), random_(context.random()) {
    s_.now = context.now();
  }

  void place(const Station& station) {
    validate(station);
    const auto [known, is_new] = s_.station_at.try_emplace(station.id, s_.stations.size());
    (is_new ? s_.stations.emplace_back() : s_.stations[known->second]) = station;
  }

  template <class Message>
  void accept(const Message& message, Medium medium) {
    const std::uint32_t from = set_of(message.from, message.net);
    Network::Job job{.outcome = {message.id, message.from, message.to, message.net, medium},
                     .to = set_of(message.to, message.net),
                     .airtime = procedure_.airtime(message),
                     .entered = s_.now};
    Fifo<Network::Job>& queue = s_.sets[from].queue;
    if (std::cmp_greater_equal(queue.size(), procedure_.queue)) return s_.outbox.push_back(job.outcome);
    if (queue.empty()) wake(from, s_.now);
    queue.push(std::move(job));
  }

  /// Bursts that end now leave the air before any starts, so that two which only touch do not collide.
  void run_due() {
    std::vector<Network::Burst> ended;
    while (const auto set = pop_due(s_.endings)) {
      std::vector<Network::Burst>& air = air_of(*set);
      const auto burst = std::ranges::find(air, *set, &Network::Burst::from);
      ended.push_back(*burst);
      air.erase(burst);
    }
    for (const Network::Burst& burst : ended) burst.is_ack ? end_ack(burst) : end_message(burst);
    while (const auto set = pop_due(s_.timers)) s_.sets[*set].sent ? time_out(*set) : try_to_send(*set);
  }

 private:
  std::optional<std::uint32_t> pop_due(std::set<std::pair<Time, std::uint32_t>>& agenda) const {
    if (agenda.empty() || agenda.begin()->first > s_.now) return std::nullopt;
    return agenda.extract(agenda.begin()).value().second;
  }

  std::uint32_t set_of(const std::string& id, const std::string& net_name) {
    const auto station = s_.station_at.find(id);
    if (station == s_.station_at.end()) unknown_station(id);
    const std::uint32_t net = s_.net_at.try_emplace(net_name, s_.net_at.size()).first->second;
    s_.on_air.resize(s_.net_at.size());
    const auto [set, is_new] = s_.set_at.try_emplace({station->second, net}, s_.sets.size());
    if (is_new) s_.sets.push_back({.station = station->second, .net = net});
    return set->second;
  }

  std::vector<Network::Burst>& air_of(std::uint32_t set) { return s_.on_air[s_.sets[set].net]; }

  /// In watts.
  double received(std::uint32_t from, std::uint32_t to) const {
    const Station& sender = s_.stations[s_.sets[from].station];
    const Station& receiver = s_.stations[s_.sets[to].station];
    return sender.power * link_.gain(std::hypot(sender.x - receiver.x, sender.y - receiver.y));
  }

  void wake(std::uint32_t set, Time time) {
    s_.timers.erase({s_.sets[set].due, set});
    s_.sets[set].due = time;
    if (time != never) s_.timers.emplace(time, set);
  }

  void back_off(std::uint32_t set) { wake(set, s_.now + procedure_.backoff * (1 - random_.uniform())); }

  bool must_wait(std::uint32_t set) {
    return std::ranges::any_of(air_of(set), [&](const Network::Burst& burst) {
      return burst.from == set ||
             (procedure_.access == Access::csma && burst.start + procedure_.preamble <= s_.now &&
              received(burst.from, set) >= link_.sensitivity());
    });
  }

  void try_to_send(std::uint32_t set) {
    if (must_wait(set)) return back_off(set);
    Network::Job& job = s_.sets[set].queue.front();
    ++job.outcome.attempts;
    s_.sets[set].sent = true;
    transmit({.from = set, .to = job.to}, job.airtime);
  }

  /// Interference only grows when a burst starts, so each one on the air is judged then.
  void transmit(Network::Burst burst, Duration airtime) {
    burst.start = s_.now;
    burst.end = s_.now + airtime;
    s_.endings.emplace(burst.end, burst.from);
    std::vector<Network::Burst>& air = air_of(burst.from);
    air.push_back(burst);
    for (Network::Burst& each : air) each.garbled = each.garbled || !is_clear(each, air);
  }

  bool is_clear(const Network::Burst& burst, const std::vector<Network::Burst>& air) const {
    double unwanted = link_.noise();
    for (const Network::Burst& other : air) {
      if (other.from == burst.to) return false;
      if (other.from != burst.from) unwanted += received(other.from, burst.to);
    }
    return received(burst.from, burst.to) >= unwanted * power_ratio(link_.required_sinr);
  }

  void end_message(const Network::Burst& burst) {
    Network::Job& job = s_.sets[burst.from].queue.front();
    if (!burst.garbled && !job.outcome.delivered) {
      job.outcome.delivered = true;
      job.outcome.delay = s_.now - job.entered;
      s_.outbox.push_back(job.outcome);
    }
    if (procedure_.retries == 0) return finish(burst.from);
    wake(burst.from, s_.now + procedure_.ack_timeout(job.outcome.medium));
    const bool can_answer = std::ranges::count(air_of(burst.to), burst.to, &Network::Burst::from) == 0;
    if (!burst.garbled && can_answer)
      transmit({.from = burst.to, .to = burst.from, .is_ack = true},
               procedure_.ack_airtime(job.outcome.medium));
  }

  void end_ack(const Network::Burst& burst) {
    if (!burst.garbled) finish(burst.to);
  }

  void time_out(std::uint32_t set) {
    if (s_.sets[set].queue.front().outcome.attempts > procedure_.retries) return finish(set);
    s_.sets[set].sent = false;
    back_off(set);
  }

  /// A station that has more to say gives the others their chance first.
  void finish(std::uint32_t index) {
    Network::Set& set = s_.sets[index];
    if (!set.queue.front().outcome.delivered) s_.outbox.push_back(set.queue.front().outcome);
    set.queue.pop();
    set.sent = false;
    set.queue.empty() ? wake(index, never) : back_off(index);
  }

  const LinkBudget& link_;
  const Procedure& procedure_;
  Network::State& s_;
  Random& random_;
};

}  // namespace

Duration Network::time_advance(const State& s) const {
  if (!s.outbox.empty()) return {};
  const auto first = [](const auto& agenda) { return agenda.empty() ? never : agenda.begin()->first; };
  return std::min(first(s.endings), first(s.timers)) - s.now;
}

void Network::output(const State& s, Out& y) const {
  for (const Outcome& outcome : s.outbox) {
    if (outcome.delivered)
      (outcome.medium == Medium::voice ? y.voice_heard : y.data_heard)
          .send({outcome.id, outcome.from, outcome.to});
    y.outcomes.send(outcome);
  }
}

void Network::internal(State& s, Context& context) const {
  s.outbox.clear();
  Step(*this, s, context).run_due();
}

void Network::external(State& s, Duration /*elapsed*/, const In& x, Context& context) const {
  Step step(*this, s, context);
  for (const Station& station : x.stations) step.place(station);
  for (const Voice& voice : x.voice) step.accept(voice, Medium::voice);
  for (const Data& data : x.data) step.accept(data, Medium::data);
}

}  // namespace simweft::radio
