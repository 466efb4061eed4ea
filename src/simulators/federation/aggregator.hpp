#pragma once

#include "membership.hpp"

namespace simweft::foreign {

/// NETN-MRM's aggregate federate: it turns requests into switches, their answers into responses, and the live
/// entities into units that know their parents and parts.
class Aggregator {
 public:
  /// Publishes and subscribes.
  Aggregator(Membership& membership, const Plan& plan);

  bool concerns(const hla::Event& event) const { return request_of(event) != nullptr; }
  /// Sends a switch on its output, or responds at once.
  void deliver(const hla::Event& event, Time now, std::vector<Message>& outputs);
  /// Responds, if the record of the hierarchy answers one of its own switches.
  void answer(const Value& record, Time now);

  /// The views of one step as records for the sender. A whole whose parts come alive stays, inactive.
  std::vector<Value> units_of(std::span<const Value> views);

 private:
  struct Unit {
    std::string level;
    std::string parent;
    /// Whether it is being simulated, and whether it is in the federation.
    bool live = false;
    bool shown = false;
    /// Those that are in the federation.
    std::set<std::string> parts;
  };

  const Channel* request_of(const hla::Event& event) const;
  /// The level to switch to, if the unit is known and has such a level.
  std::optional<std::string> level_for(const std::string& unit, bool finer) const;
  void respond(const Value& event, bool status, Time now) const;
  void note(const Value& view);
  /// Adds the record for a unit as it stands now, and notes its whole if that has gained or lost it.
  void show(const std::string& id, std::vector<Field> fields, std::vector<Value>& records,
            std::set<std::string>& wholes);

  Membership& membership_;
  const Plan& plan_;
  std::vector<Channel> requests_;
  Channel response_;
  Channel capabilities_;
  std::map<std::string, Unit> units_;
  /// The event's id for the `by` of each switch that has no answer yet.
  std::multimap<std::string, Value> pending_;
};

}  // namespace simweft::foreign
