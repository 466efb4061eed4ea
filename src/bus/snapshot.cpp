#include "snapshot.hpp"

#include <fmt/format.h>

#include "simweft/core/codec.hpp"
#include "simweft/core/saved.hpp"

namespace simweft::bus {
namespace {

constexpr std::int64_t snapshot_format = 1;

struct SavedStation {
  std::string name;
  Value state;
  std::uint64_t hash = 0;
  std::vector<Delivery> inbox;
  SIMWEFT_FIELDS(name, state, hash, inbox)
};

struct Snapshot {
  std::int64_t format = snapshot_format;
  std::uint64_t wiring = 0;
  Time time;
  std::vector<SavedStation> simulators;
  std::uint64_t outside_hash = 0;
  SIMWEFT_FIELDS(format, wiring, time, simulators, outside_hash)
};

bool fits_wiring(const Snapshot& snapshot, const Wiring& wiring) {
  if (snapshot.wiring != wiring.fingerprint() || snapshot.simulators.size() != wiring.size()) return false;
  for (StationId id = 0; id < wiring.size(); ++id) {
    for (const Delivery& delivery : snapshot.simulators[id].inbox) {
      const bool fits = delivery.has_route() ? delivery.route < wiring.routes().size() &&
                                                   wiring.routes()[delivery.route].receiver == id
                                             : delivery.route - Delivery::from_outside <
                                                   wiring.participant(id).simulator->ports().inputs.size();
      if (!fits) return false;
    }
  }
  return true;
}

/// For a delivery whose route fits the wiring.
bool can_arrive(const Delivery& delivery, StationId receiver, const Wiring& wiring, Time saved) {
  const std::uint32_t port =
      delivery.has_route() ? wiring.routes()[delivery.route].input : delivery.route - Delivery::from_outside;
  return delivery.arrival.time > saved &&
         has_shape(delivery.value, wiring.participant(receiver).simulator->ports().inputs[port].type);
}

}  // namespace

Value save_system(System& system, Time time) {
  Snapshot snapshot{
      .wiring = system.wiring.fingerprint(), .time = time, .outside_hash = system.ledger.outside_hash};
  std::vector<std::string> unable;
  for (StationId id = 0; id < system.wiring.size(); ++id) {
    const Participant& participant = system.wiring.participant(id);
    std::optional<Value> state;
    try {
      state = participant.simulator->save();
    } catch (...) {
      throw current_run_error(participant.name, {time, 0});
    }
    if (!state) unable.push_back(participant.name);
    snapshot.simulators.push_back({participant.name, state.value_or(Value()), system.ledger.hashes()[id],
                                   system.stations[id].inbox().contents()});
  }
  if (!unable.empty()) throw Error(fmt::format("the state of {} cannot be saved", fmt::join(unable, ", ")));
  return to_value(snapshot);
}

Time restore_system(System& system, const Value& state) {
  if (const std::int64_t format = state.at("format").integer(); format != snapshot_format) {
    throw Error(
        fmt::format("the saved run has format {}, and this version reads {}", format, snapshot_format));
  }
  auto snapshot = from_value<Snapshot>(state);
  if (!fits_wiring(snapshot, system.wiring)) throw Error("the saved run has other simulators or links");
  check_saved(snapshot.time >= Time::from_ns(-1), "the time");
  for (StationId id = 0; id < system.wiring.size(); ++id) {
    SavedStation& saved = snapshot.simulators[id];
    Station& station = system.stations[id];
    station.restore(saved.state, snapshot.time);
    if (station.failure() != nullptr) throw RunError(station.failure()->error);
    for (Delivery& delivery : saved.inbox) {
      check_saved(can_arrive(delivery, id, system.wiring, snapshot.time), "the messages on their way");
      station.inbox().push(std::move(delivery));
    }
    system.ledger.hashes()[id] = saved.hash;
  }
  system.ledger.outside_hash = snapshot.outside_hash;
  return snapshot.time;
}

}  // namespace simweft::bus
