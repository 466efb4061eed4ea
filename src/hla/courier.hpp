#pragma once

#include <map>
#include <optional>
#include <vector>

#include "channel.hpp"
#include "host_desk.hpp"
#include "instances.hpp"

namespace simweft::hla {

/// Carries a run's messages as updates and interactions in timestamp order.
///
/// A message goes to the RTI once, stamped with its earliest arrival. The sender's next letter to each
/// receiver lists it, with its place in the order of inputs and a hash of its content. So a receiver knows at
/// a grant whether all has come, before it makes a step, and it needs no user-supplied tag, which Portico
/// garbles.
class Courier final : public Carrier {
 public:
  /// Publishes and subscribes. All the arguments but `fom` and `ports` must outlive it. `self` is its rank.
  Courier(Session& session, unsigned self, const Federation& federation, const fom::Fom& fom,
          const CouplingScheme& scheme, const FormalPorts& ports);
  ~Courier() override { session_.listener = {}; }

  /// Starts time management, and waits for all at the synchronisation point.
  void synchronise();
  static constexpr const char* point = "ReadyToRun";

  void send(std::span<const bus::Entry> entries, Tag end) override;
  void write_manifest(unsigned to, std::string& out) override;
  void read_manifest(unsigned from, std::string_view& in) override;
  Time opening(Time from) const override;
  void request(Time end) override;
  void collect(Tag floor, Time earliest, Tag last, std::vector<bus::Delivery>& deliveries) override;
  void abandon() override { session_.abandon(); }

 private:
  /// A message as a manifest lists it.
  struct Notice {
    Time due;
    Tag sent;
    bus::StationId sender = 0;
    std::uint32_t port = 0;
    /// That of its first delivery.
    std::uint32_t sequence = 0;
    /// False for an update without attributes, which an RTI does not pass on.
    std::uint32_t carried = 0;
    std::uint64_t hash = 0;
    /// Counts the sender's messages.
    std::uint64_t number = 0;
  };
  struct Arrival {
    Fields fields;
    std::size_t count = 0;
  };

  unsigned home(bus::StationId id) const { return wiring_.participant(id).rank; }
  void open_channels(const fom::Fom& fom, const FormalPorts& ports);
  void hear(Event& event);
  void keep(const Subject& subject, Event& event);
  void await(Event::What what, const std::string& whom);
  Time due(const bus::Entry& entry) const;
  void post(const bus::Entry& entry, Notice notice);
  Value claim(const Notice& notice, Value rest, Tag floor);

  Session& session_;
  unsigned self_;
  const Federation& federation_;
  const bus::Wiring wiring_;
  std::map<std::string, Subject> subjects_;
  /// By the wiring's port numbers: those from or to this federate.
  std::map<std::uint32_t, Channel> channels_;
  Instances instances_;
  std::optional<HostDesk> desk_;

  /// What it has subscribed to, by the handles of the classes and of the discovered objects.
  std::map<Handle, const Subject*> interactions_;
  std::map<Handle, const Subject*> object_classes_;
  std::map<Handle, const Subject*> objects_;

  std::vector<std::string> manifests_;
  std::uint64_t posted_ = 0;
  std::multimap<Time, std::pair<Notice, Value>> expected_;
  /// By timestamp and hash. Equal messages may stand in for each other.
  std::map<std::pair<Time, std::uint64_t>, Arrival> arrived_;

  std::set<Event::What> signals_;
  Time requested_;
  Time granted_;
};

}  // namespace simweft::hla
