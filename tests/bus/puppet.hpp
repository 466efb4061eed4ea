#pragma once

#include <functional>
#include <string>
#include <vector>

#include "simweft/bus/bus.hpp"
#include "simweft/core/json.hpp"
#include "support/reference_bus.hpp"

namespace simweft::test {

/// A simulator with the input `in` and the output `out`, which does what a test tells it to.
struct Puppet final : Simulator {
  const Ports& ports() const override { return declared; }
  Tag start() override { return next; }
  void output(Tag tag, std::vector<Message>& outputs) override { outputs.push_back({0, say(tag)}); }
  Tag transition(Tag tag, std::span<const Message> inputs) override {
    for (const Message& input : inputs) heard.push_back(to_string(tag) + ": " + to_json(input.value));
    if (tag == next) next = period.is_never() ? never_tag : tag.after(period);
    if (!inputs.empty() && replies-- > 0) next = tag.after({});
    on_step(tag);
    return next;
  }
  void finish() override { on_finish(); }
  std::optional<Value> save() override { return state; }
  Tag restore(const Value&) override { return next; }
  std::vector<std::string> active_models() const override { return models; }

  Ports declared{{{"in", {Kind::real}}}, {{"out", {Kind::real}}}};
  Tag next = never_tag;
  Duration period = never;
  /// How many more inputs it answers at once.
  int replies = 0;
  std::function<Value(Tag)> say = [](Tag tag) { return tag.time.seconds(); };
  std::function<void(Tag)> on_step = [](Tag) {};
  std::function<void()> on_finish = [] {};
  std::optional<Value> state;
  std::vector<std::string> models;
  /// "tag: value" for each input.
  std::vector<std::string> heard;
};

using Lines = std::vector<std::string>;

/// Puppets, their links and a bus.
struct Stage {
  /// A puppet that sends the time in seconds at `first`, and then once in each `period`.
  Puppet& add(const std::string& name, Time first = never, Duration period = never, Duration step = {}) {
    auto puppet = std::make_unique<Puppet>();
    Puppet& added = *puppet;
    added.next = {first, 0};
    added.period = period;
    scheme.add(name, std::move(puppet), step);
    return added;
  }

  void link(const std::string& from, const std::string& to, const LinkOptions& link_options = {}) {
    scheme.link(scheme.output(from + ".out"), scheme.input(to + ".in"), link_options);
  }

  Bus& bus() {
    if (!made) made.emplace(scheme, monitor, options).observe(log);
    return *made;
  }
  Outcome run(Time until) { return bus().run(until); }
  /// The text of the error with which the run fails.
  std::string failure(Time until) {
    const Outcome outcome = run(until);
    return outcome.failure ? outcome.failure->what() : "(no failure)";
  }

  CouplingScheme scheme;
  std::atomic<bool> stop = false;
  Monitor monitor{{}, &stop};
  BusOptions options;
  SentLog log;
  std::optional<Bus> made;
};

}  // namespace simweft::test
