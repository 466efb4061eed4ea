#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "simweft/adapter/adapter.hpp"
#include "simweft/bus/bus.hpp"
#include "simweft/resolution/entities.hpp"
#include "support/conformance.hpp"
#include "support/paths.hpp"

namespace simweft::test {

/// A simulator that sends these on the output `out`, of type `any`, and takes anything on `in`.
std::unique_ptr<Simulator> script(std::vector<std::pair<Time, Value>> lines);

/// A scenario's formal data around simulators that the test supplies. It keeps all that is sent.
class Rig final : Observer {
 public:
  /// `entities` is the text of units.csv.
  Rig(const std::string& scenario, const std::string& entities);

  /// `model` in the adapter of the simulator `name`.
  std::unique_ptr<Simulator> adapted(const std::string& name, std::unique_ptr<Simulator> model) const;
  std::unique_ptr<Simulator> entities();

  void add(const std::string& name, std::unique_ptr<Simulator> model, Duration step = {});
  void add_script(const std::string& name, std::vector<std::pair<Time, Value>> lines = {}) {
    add(name, script(std::move(lines)));
  }

  /// The output of a simulator named `host` goes to `entities.host`.
  Bus& bus();
  /// Expects the run to finish.
  Outcome run(Time until);

  struct Sent {
    Tag tag;
    Value value;
  };
  const std::vector<Sent>& sent_on(const std::string& path) { return sent_[scheme_.output(path)]; }
  std::vector<resolution::SwitchRecord> switches();

 private:
  void sent(Tag tag, Endpoint from, const Value& value) override { sent_[from].push_back({tag, value}); }

  std::vector<formal::Interface> interfaces_;
  std::unique_ptr<const resolution::EntitiesBlueprint> entities_;
  Monitor monitor_;
  CouplingScheme scheme_;
  std::optional<Bus> bus_;
  std::map<Endpoint, std::vector<Sent>> sent_;
};

}  // namespace simweft::test
