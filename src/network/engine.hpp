#pragma once

#include <string>
#include <vector>

#include "linker.hpp"
#include "outputs.hpp"

namespace simweft::network {

/// Makes the steps of a Network. A *round* calls one hook of some components, and then shows what they
/// changed to their neighbours.
class Engine {
 public:
  Engine(const Plan& plan, const Random& random, std::string name);

  World& world() { return world_; }
  const History& history() const { return history_; }
  Tag next() const { return next_; }
  std::vector<PortMessage> output();
  Tag transition(Tag tag, std::span<const PortMessage> inputs);
  std::vector<std::string> active_components() const;
  Value save() const;
  void restore(const Value& state);

 private:
  /// Turns what `work` throws into a RunError that names the component.
  template <class Work>
  void guarded(Work work);

  void start();
  void deliver_mail();
  void open_mail(Channel& channel, std::vector<ComponentRef>& receivers);
  void wake_due();
  void take_input(const PortMessage& message);
  void report();
  Tag next_timer();
  /// The next tag at which a message arrives or a timer runs out.
  Tag next_event();
  void schedule();

  void round_of_all(ComponentType::Hook ComponentType::* hook);
  void round_of(ComponentType::Hook ComponentType::* hook, std::span<const Slot> slots);
  void call(ComponentType::Hook ComponentType::* hook, Slot slot);
  void show(Slot slot);
  void show(Pool& pool);
  void end_round();

  /// Carries out the components' requests. See growth.cpp.
  void restructure();
  void make_clones(std::vector<Slot>& newborn);
  Slot make_clone(const Requests::Clone& request);
  void check_growth(std::span<const Requests::Clone> requests);

  std::string name_;
  World world_;
  std::vector<PortMessage> outbox_;
  History history_;
  Linker linker_;
  Outputs outputs_;
  /// Of the step, connections, outputs and history: each multiple is an event.
  std::vector<Duration> periods_;
  /// Whether anything is reported as soon as it changes.
  bool reports_news_ = false;
  Tag next_;
  /// The latest time at which the periodic outputs had their turn.
  Time reported_ = never;
  std::vector<ComponentRef> active_;
};

}  // namespace simweft::network
