// SPDX-License-Identifier: GPL-2.0-only
#include "network.hpp"

#include <ns3/constant-position-mobility-model.h>
#include <ns3/half-duplex-ideal-phy.h>
#include <ns3/map-scheduler.h>
#include <ns3/object-factory.h>
#include <ns3/propagation-loss-model.h>
#include <ns3/random-variable-stream.h>
#include <ns3/rng-seed-manager.h>
#include <ns3/simulator.h>
#include <ns3/single-model-spectrum-channel.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "simweft/core/error.hpp"

namespace simweft::ns3_bridge {

using ns3::CreateObject;
using ns3::Ptr;

/// ns-3 does not tell when its next event is, but its scheduler knows.
class OpenScheduler : public ns3::MapScheduler {
 public:
  static ns3::TypeId GetTypeId() {
    static const ns3::TypeId type =
        ns3::TypeId("simweft::OpenScheduler").SetParent<ns3::MapScheduler>().AddConstructor<OpenScheduler>();
    return type;
  }
  OpenScheduler() { current = this; }

  static inline const OpenScheduler* current = nullptr;
};

Time now() { return Time::from_ns(ns3::Simulator::Now().GetNanoSeconds()); }

struct Site {
  Ptr<ns3::MobilityModel> place = CreateObject<ns3::ConstantPositionMobilityModel>();
  double power = 0;
};

class Set;

/// What all sets have in common.
struct Ether {
  radio::LinkBudget link;
  radio::Procedure procedure;
  Ptr<ns3::TwoRayGroundPropagationLossModel> loss = CreateObject<ns3::TwoRayGroundPropagationLossModel>();
  Ptr<ns3::UniformRandomVariable> uniform = CreateObject<ns3::UniformRandomVariable>();
  /// ns-3 receives whatever is within Shannon's capacity. Over this band, that takes the required SINR.
  double band = procedure.bit_rate / std::log2(1 + radio::power_ratio(link.required_sinr));
  Ptr<ns3::SpectrumModel> spectrum = ns3::Create<ns3::SpectrumModel>(
      ns3::Bands{{link.frequency - band / 2, link.frequency, link.frequency + band / 2}});
  std::vector<radio::Outcome> outcomes;

  Ptr<ns3::SpectrumValue> density(double watts) const {
    const auto value = ns3::Create<ns3::SpectrumValue>(spectrum);
    (*value)[0] = watts / band;
    return value;
  }

  /// ns-3 sends whole bytes, so speech and preambles are sent as bytes too.
  std::uint32_t bytes(Duration airtime) const {
    const double count = std::ceil(airtime.seconds() * procedure.bit_rate / 8 - 1e-6);
    if (count > INT32_MAX) throw Error("a message is longer than ns-3's largest packet");
    return std::max(static_cast<std::uint32_t>(count), 1U);
  }
};

/// A transmission that is on the air.
struct Frame {
  Set* from = nullptr;
  Set* to = nullptr;
  bool is_ack = false;
  Time start = now();
  bool heard = false;
};

struct Net {
  Ptr<ns3::SpectrumChannel> channel;
  /// By their packets' ids.
  std::map<std::uint64_t, Frame> frames;
};

/// A station's radio on one net: the procedure of channel access and retries, over a radio of ns-3.
class Set {
 public:
  Set(Ether& ether, const Site& site, Net& net) : ether_(ether), site_(site), net_(net) {
    phy_->SetMobility(site.place);
    phy_->SetChannel(net.channel);
    phy_->SetRate(ns3::DataRate(std::llround(ether.procedure.bit_rate)));
    phy_->SetNoisePowerSpectralDensity(ether.density(ether.link.noise()));
    phy_->SetGenericPhyRxEndOkCallback(ns3::MakeCallback(&Set::receive, this));
    phy_->SetGenericPhyTxEndCallback(ns3::MakeCallback(&Set::unkey, this));
    net.channel->AddRx(phy_);
  }
  Set(const Set&) = delete;
  Set& operator=(const Set&) = delete;

  void enqueue(const radio::Outcome& message, Set& to, Duration airtime) {
    if (std::cmp_greater_equal(queue_.size(), ether_.procedure.queue))
      return ether_.outcomes.push_back(message);
    queue_.push_back({message, &to, ether_.bytes(airtime), now()});
    if (queue_.size() == 1) after(0s, &Set::contend);
  }

 private:
  struct Pending {
    radio::Outcome outcome;
    Set* to;
    std::uint32_t bytes;
    Time entered;
  };

  void after(Duration wait, void (Set::*action)()) {
    timer_.Cancel();
    timer_ = ns3::Simulator::Schedule(ns3::NanoSeconds(wait.ns()), action, this);
  }
  void contend_later() { after(ether_.procedure.backoff * ether_.uniform->GetValue(), &Set::contend); }

  bool senses(const Frame& frame) const {
    const Site& sender = frame.from->site_;
    const double gain = radio::power_ratio(ether_.loss->CalcRxPower(0, sender.place, site_.place));
    return ether_.procedure.access == radio::Access::csma &&
           now() >= frame.start + ether_.procedure.preamble &&
           sender.power * gain >= ether_.link.sensitivity();
  }

  void contend() {
    if (keyed_ || std::ranges::any_of(net_.frames, [&](const auto& entry) { return senses(entry.second); }))
      return contend_later();
    ++queue_.front().outcome.attempts;
    key({this, queue_.front().to}, queue_.front().bytes);
  }

  void key(const Frame& frame, std::uint32_t bytes) {
    const auto packet = ns3::Create<ns3::Packet>(bytes);
    net_.frames.emplace(packet->GetUid(), frame);
    keyed_ = true;
    phy_->SetTxPowerSpectralDensity(ether_.density(site_.power));
    phy_->StartTx(packet);
  }

  // NOLINTBEGIN(performance-unnecessary-value-param): ns-3 sets the signatures of its callbacks.
  void receive(Ptr<ns3::Packet> packet) {
    Frame& frame = net_.frames.at(packet->GetUid());
    frame.heard = frame.heard || frame.to == this;
  }
  /// The receivers finish at this same time, and the radios are idle only after their callbacks.
  void unkey(Ptr<const ns3::Packet> packet) {
    ns3::Simulator::ScheduleNow(&Set::conclude, this, packet->GetUid());
  }
  // NOLINTEND(performance-unnecessary-value-param)

  void conclude(std::uint64_t packet) {
    const Frame frame = net_.frames.extract(packet).mapped();
    keyed_ = false;
    if (frame.is_ack) return frame.heard ? frame.to->retire() : void();

    radio::Outcome& outcome = queue_.front().outcome;
    if (frame.heard && !std::exchange(outcome.delivered, true)) {
      outcome.delay = now() - queue_.front().entered;
      ether_.outcomes.push_back(outcome);
    }
    const radio::Procedure& procedure = ether_.procedure;
    if (procedure.retries == 0) return retire();
    const Duration one_byte = seconds(8 / std::floor(procedure.bit_rate));
    after(procedure.ack_timeout(outcome.medium) + one_byte, &Set::miss_ack);
    if (frame.heard && !frame.to->keyed_)
      frame.to->key({frame.to, this, true}, ether_.bytes(procedure.ack_airtime(outcome.medium)));
  }

  void miss_ack() { queue_.front().outcome.attempts > ether_.procedure.retries ? retire() : contend_later(); }

  void retire() {
    timer_.Cancel();
    if (!queue_.front().outcome.delivered) ether_.outcomes.push_back(queue_.front().outcome);
    queue_.pop_front();
    if (!queue_.empty()) contend_later();
  }

  Ether& ether_;
  const Site& site_;
  Net& net_;
  Ptr<ns3::HalfDuplexIdealPhy> phy_ = CreateObject<ns3::HalfDuplexIdealPhy>();
  std::deque<Pending> queue_;
  ns3::EventId timer_;
  bool keyed_ = false;
};

class Network::World {
 public:
  World(const radio::LinkBudget& link, const radio::Procedure& procedure) : ether{link, procedure} {
    ether.loss->SetFrequency(link.frequency);
    ether.loss->SetHeightAboveZ(link.antenna_height);
    ether.loss->SetSystemLoss(radio::power_ratio(link.system_loss));
    ether.uniform->SetStream(0);
  }

  template <class Message>
  void send(const Message& message, radio::Medium medium) {
    Set& from = set_of(message.from, message.net);
    from.enqueue({message.id, message.from, message.to, message.net, medium}, set_of(message.to, message.net),
                 ether.procedure.airtime(message));
  }

  Ether ether;
  std::map<std::string, Site> sites;

 private:
  Set& set_of(const std::string& station, const std::string& net_name) {
    const auto site = sites.find(station);
    if (site == sites.end()) radio::unknown_station(station);
    Net& net = nets_[net_name];
    if (!net.channel) {
      net.channel = CreateObject<ns3::SingleModelSpectrumChannel>();
      net.channel->AddPropagationLossModel(ether.loss);
    }
    return sets_.try_emplace({station, net_name}, ether, site->second, net).first->second;
  }

  std::map<std::string, Net> nets_;
  std::map<std::pair<std::string, std::string>, Set> sets_;
};

Network::Network(const radio::LinkBudget& link, const radio::Procedure& procedure, std::uint64_t seed) {
  radio::validate(link, procedure);
  ns3::RngSeedManager::SetRun(seed);
  ns3::ObjectFactory scheduler;
  scheduler.SetTypeId(OpenScheduler::GetTypeId());
  ns3::Simulator::SetScheduler(scheduler);
  world_ = std::make_unique<World>(link, procedure);
}

Network::~Network() { ns3::Simulator::Destroy(); }

void Network::place(const radio::Station& station) {
  radio::validate(station);
  Site& site = world_->sites[station.id];
  site.place->SetPosition({station.x, station.y, 0});
  site.power = station.power;
}

void Network::send(const radio::Voice& voice) { world_->send(voice, radio::Medium::voice); }
void Network::send(const radio::Data& data) { world_->send(data, radio::Medium::data); }

Time Network::next() const {
  const OpenScheduler& events = *OpenScheduler::current;
  return events.IsEmpty() ? never : Time::from_ns(static_cast<std::int64_t>(events.PeekNext().key.m_ts));
}

std::vector<radio::Outcome> Network::advance(Time time) {
  // Stopping is an event too, and those that are scheduled for the same time meanwhile come after it.
  while (now() < time || next() <= time) {
    ns3::Simulator::Stop(ns3::NanoSeconds((time - now()).ns()));
    ns3::Simulator::Run();
  }
  return std::exchange(world_->ether.outcomes, {});
}

}  // namespace simweft::ns3_bridge
