#pragma once

#include <memory>
#include <vector>

#include "records.hpp"
#include "simweft/network/network.hpp"

namespace simweft::network {

/// Tells what becomes of the components and links, on the network's own output ports. Without Plan::history
/// it does nothing.
class History {
 public:
  History(const World& world, std::vector<PortMessage>& outbox);

  bool is_on() const { return world_.plan.history.has_value(); }

  /// These are told at once. A removal is told while the component or link is still there.
  void tell(LifeEvent event, Slot slot);
  void tell(LinkEvent event, const Channel& channel, std::uint32_t link);
  /// Tells all attributes of a new component.
  void introduce(Slot slot);

  /// Attributes may have changed: those of one component, of a pool, or at the ends of a link.
  void touch(Slot slot);
  void touch(const Pool& pool);
  void touch(const Channel& channel, std::uint32_t link);
  /// Tells the attributes that differ from what was last told, unless thinning holds them back.
  void flush_if_due();
  bool is_thinned() const { return thinning.period > Duration{}; }

  Value save() const;
  /// The world comes first. `started` says that it has made its first step.
  void restore(const Value& saved, bool started);

  /// Keeps a history's size to the logarithm of the run's length. See Plan::thin_history_after.
  struct Thinning {
    Duration period;
    Time flushed;
    /// The changes told since the period last grew.
    std::uint64_t changes = 0;
    SIMWEFT_FIELDS(period, flushed, changes)
  };
  Thinning thinning;

 private:
  /// What was last told of a pool or a channel, and the slots or links that may differ from it.
  struct Told {
    std::unique_ptr<Store> values;
    /// A pool's parameters.
    std::unique_ptr<Store> models;
    std::vector<std::uint32_t> touched;
    bool all_touched = false;
  };

  void flush();
  Told& told(const Channel& channel);
  void tell_attributes(Slot slot, bool all);
  void tell_ends(const Channel& channel, std::uint32_t link);

  const World& world_;
  std::vector<PortMessage>& outbox_;
  /// The pools', then the channels'.
  std::vector<Told> told_;
};

}  // namespace simweft::network
