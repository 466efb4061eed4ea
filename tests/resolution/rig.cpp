#include "rig.hpp"

#include <algorithm>

#include "simweft/core/codec.hpp"
#include "simweft/scenario/file.hpp"

namespace simweft::test {
namespace {

class ScriptedSender final : public Simulator {
 public:
  explicit ScriptedSender(std::vector<std::pair<Time, Value>> lines) : lines_(std::move(lines)) {
    std::ranges::stable_sort(lines_, {}, &std::pair<Time, Value>::first);
  }

  const Ports& ports() const override { return ports_; }
  Tag start() override { return said_ < lines_.size() ? Tag{lines_[said_].first} : never_tag; }
  void output(Tag tag, std::vector<Message>& outputs) override {
    while (start() == tag) outputs.push_back({0, lines_[said_++].second});
  }
  Tag transition(Tag, std::span<const Message>) override { return start(); }
  std::optional<Value> save() override { return said_; }
  Tag restore(const Value& state) override {
    assign(said_, state);
    return start();
  }

 private:
  Ports ports_{{{"in", {}}}, {{"out", {}}}};
  std::vector<std::pair<Time, Value>> lines_;
  std::size_t said_ = 0;
};

}  // namespace

std::unique_ptr<Simulator> script(std::vector<std::pair<Time, Value>> lines) {
  return std::make_unique<ScriptedSender>(std::move(lines));
}

Rig::Rig(const std::string& scenario, const std::string& entities) {
  const Scratch scratch;
  scratch.write("units.csv", entities);
  Problems problems;
  const Setting settings =
      ScenarioFile(scratch.path() + "/scenario.toml", "format = 1\n" + scenario).resolve({}, problems);
  Section root(settings, problems);
  const formal::Classes classes = formal::read_classes(root);
  for (const Setting& table : root.entries("simulators")) {
    Section section(table, problems);
    interfaces_.push_back(formal::read_interface(table.key, section, classes));
    section.finish();
  }
  InputFiles files(scratch.path());
  entities_ = resolution::read_entities(root, classes, interfaces_, files);
  problems.throw_if_any();
}

std::unique_ptr<Simulator> Rig::adapted(const std::string& name, std::unique_ptr<Simulator> model) const {
  const auto interface = std::ranges::find(interfaces_, name, &formal::Interface::simulator);
  return interface == interfaces_.end() ? std::move(model) : formal::adapt(std::move(model), *interface);
}

std::unique_ptr<Simulator> Rig::entities() {
  return entities_->create({"entities", {}, never, {}, monitor_});
}

void Rig::add(const std::string& name, std::unique_ptr<Simulator> model, Duration step) {
  scheme_.add(name, adapted(name, std::move(model)), step);
}

Bus& Rig::bus() {
  if (bus_) return *bus_;
  scheme_.add("entities", entities());
  entities_->link(scheme_);
  formal::link_bindings(scheme_, interfaces_);
  if (std::ranges::count(scheme_.participants(), "host", &Participant::name) > 0) {
    scheme_.link(scheme_.output("host.out"), scheme_.input("entities.host"));
  }
  bus_.emplace(scheme_, monitor_).observe(*this);
  return *bus_;
}

Outcome Rig::run(Time until) {
  Outcome outcome = bus().run(until);
  EXPECT_FALSE(outcome.failure) << outcome.failure->what();
  return outcome;
}

std::vector<resolution::SwitchRecord> Rig::switches() {
  std::vector<resolution::SwitchRecord> records;
  for (const Sent& each : sent_on("entities.switches"))
    records.push_back(from_value<resolution::SwitchRecord>(each.value));
  return records;
}

}  // namespace simweft::test
