#pragma once

#include <map>
#include <set>
#include <vector>

#include "simweft/devs/model.hpp"
#include "simweft/models/radio/equipment.hpp"

namespace simweft::radio {

/// FM nets, each a half-duplex channel of its own. A station has one set for each net that it uses.
///
/// A transmission is heard if the addressee's set is silent and the signal stays above `required_sinr`
/// throughout. The addressee acknowledges at once, over the same channel, and passes a message on only once.
struct Network {
  LinkBudget link;
  Procedure procedure;
  SIMWEFT_FIELDS(link, procedure)

  struct In {
    Input<Station> stations;
    Input<Voice> voice;
    Input<Data> data;
    SIMWEFT_FIELDS(stations, voice, data)
  };

  struct Out {
    Output<Receipt> voice_heard;
    Output<Receipt> data_heard;
    Output<Outcome> outcomes;
    SIMWEFT_FIELDS(voice_heard, data_heard, outcomes)
  };

  /// A message in its sender's queue.
  struct Job {
    Outcome outcome;
    /// The addressee's set.
    std::uint32_t to = 0;
    Duration airtime;
    Time entered;
    SIMWEFT_FIELDS(outcome, to, airtime, entered)
  };

  struct Set {
    std::uint32_t station = 0;
    std::uint32_t net = 0;
    Fifo<Job> queue;
    /// Whether its first message is on the air or waits for its acknowledgement.
    bool sent = false;
    /// When it next tries to send, or stops waiting.
    Time due = never;
    SIMWEFT_FIELDS(station, net, queue, sent, due)
  };

  /// A transmission between two sets.
  struct Burst {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    bool is_ack = false;
    bool garbled = false;
    Time start;
    Time end;
    SIMWEFT_FIELDS(from, to, is_ack, garbled, start, end)
  };

  struct State {
    Time now;
    std::vector<Station> stations;
    std::vector<Set> sets;
    /// By net.
    std::vector<std::vector<Burst>> on_air;
    /// Positions in those lists: by id, by station and net, and by name.
    std::map<std::string, std::uint32_t> station_at;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> set_at;
    std::map<std::string, std::uint32_t> net_at;
    /// When which set's burst ends, and when which set is due.
    std::set<std::pair<Time, std::uint32_t>> endings;
    std::set<std::pair<Time, std::uint32_t>> timers;
    std::vector<Outcome> outbox;
    SIMWEFT_FIELDS(now, stations, sets, on_air, station_at, set_at, net_at, endings, timers, outbox)
  };

  void validate() const { radio::validate(link, procedure); }
  Duration time_advance(const State& s) const;
  void output(const State& s, Out& y) const;
  void internal(State& s, Context& context) const;
  void external(State& s, Duration elapsed, const In& x, Context& context) const;
};

}  // namespace simweft::radio
