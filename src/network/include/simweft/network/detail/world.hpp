#pragma once

// The data of a running network. It is public so that the calls of components can be inlined.

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "simweft/core/random.hpp"
#include "simweft/devs/detail/lone_post.hpp"
#include "simweft/devs/event_list.hpp"
#include "simweft/network/plan.hpp"

namespace simweft::network {

/// Names a component for as long as the run lasts. It may be kept in a state or sent in a message.
struct ComponentRef {
  /// Counts the components from 1 in the order of their births, and is never used again.
  std::uint64_t serial = 0;
  Slot slot = no_slot;
  SIMWEFT_FIELDS(serial, slot)

  friend auto operator<=>(const ComponentRef&, const ComponentRef&) = default;
};

/// Where a component's parameters and state lie. It is all that reading a neighbour needs.
struct Place {
  std::uint32_t pool = 0;
  std::uint32_t index = 0;
  SIMWEFT_FIELDS(pool, index)
};

struct Identity {
  /// 0 in a free slot.
  std::uint64_t serial = 0;
  /// Counts the components of its type from 0, and gives its id.
  std::uint64_t number = 0;
  ComponentRef parent;
  std::uint64_t clones = 0;
  Random random;
  Point position;
  Tag wake = never_tag;
  SIMWEFT_FIELDS(serial, number, parent, clones, random, position, wake)
};

struct Resident {
  /// no_slot once it has been removed.
  Slot slot = no_slot;
  std::uint32_t index = 0;
  std::uint64_t number = 0;
  SIMWEFT_FIELDS(slot, index, number)
};

/// Who lives in a pool.
struct Roll {
  /// In the order of their births.
  std::vector<Resident> residents;
  std::uint64_t removed = 0;
  std::uint64_t next_number = 0;
  std::vector<std::uint32_t> free;
  /// Counts the changes to the pool, so that a reader can tell whether there is news.
  std::uint64_t changes = 0;
  SIMWEFT_FIELDS(residents, removed, next_number, free, changes)

  std::size_t size() const { return residents.size() - removed; }
};

struct Envelope {
  Tag sent;
  ComponentRef from;
  ComponentRef to;
  /// Its place in Channel::payloads.
  std::uint32_t payload = 0;
  SIMWEFT_FIELDS(sent, from, to, payload)
};

/// The links of one kind, and the messages on them.
struct Channel {
  Duration delay(std::uint32_t link) const { return link < delays.size() ? delays[link] : kind->delay; }

  const LinkKind* kind = nullptr;
  Graph graph;
  /// By Edge::end. Components change `ends`, and see the far ends in `shown_ends`.
  std::unique_ptr<Store> ends;
  std::unique_ptr<Store> shown_ends;
  std::vector<std::uint32_t> edited;
  /// By pool: whether its components take these messages.
  std::vector<bool> heard;

  /// By link, as far as any has a delay of its own.
  std::vector<Duration> delays;

  /// The messages on their way, by the tag at which they arrive.
  std::map<Tag, std::vector<Envelope>> mail;
  std::unique_ptr<Store> payloads;
  std::vector<std::uint32_t> free_payloads;
  /// What arrives at this tag, by receiver, and the part of it for the component at work.
  std::vector<Envelope> arrived;
  std::unique_ptr<Store> arrived_payloads;
  std::size_t first = 0;
  std::size_t last = 0;
};

/// The components of one type.
struct Pool {
  const std::type_info* identity = nullptr;
  /// Components change `states`, and see their neighbours in `shown`. Between rounds the two are equal.
  std::unique_ptr<Store> shown;
  std::unique_ptr<Store> states;
  std::unique_ptr<Store> models;
  const Population* population = nullptr;
  const ComponentType* type = nullptr;
  Roll roll;
  /// The slots of those with which the network starts.
  Slot first_slot = 0;
  std::uint32_t founders = 0;
  /// For each kind that the type declares.
  std::vector<Channel*> channels;
  /// For each output port: whether the network's outputs use it.
  std::vector<bool> tapped;

  /// The object that holds an attribute, as it stood before this round.
  const void* holder(std::uint32_t index, const Attribute& attribute) const {
    return (attribute.in_state ? shown : models)->at(index);
  }
  /// The one with that number, or null if it has been removed or is yet to be born.
  const Resident* resident(std::uint64_t number) const;
};

/// Changes that wait for the end of the step.
struct Requests {
  struct Clone {
    ComponentRef parent;
    Channel* channel;
    std::function<void(void* state)> edit;
  };
  struct Rewire {
    Channel* channel;
    Pair pair;
    bool add;
    /// The record for both ends of a new link, or none.
    Value end;
  };

  std::vector<Clone> clones;
  std::vector<Rewire> rewires;
  std::vector<std::pair<Slot, Point>> moves;
  std::vector<ComponentRef> removals;
};

/// A run of slots whose components are of one C++ type, with their shown states side by side in the same
/// order. It spares the most common read of a neighbour every look-up.
struct Shortcut {
  const std::type_info* identity = nullptr;
  const void* states = nullptr;
  Slot first = 0;
  std::uint32_t size = 0;
};

struct World {
  World(const Plan& network_plan, const Random& random);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  const Pool& pool_of(Slot slot) const { return pools[places[slot].pool]; }
  Pool& pool_of(Slot slot) { return pools[places[slot].pool]; }
  ComponentRef ref(Slot slot) const { return {identities[slot].serial, slot}; }
  bool is_alive(ComponentRef ref) const {
    return ref.slot < identities.size() && ref.serial != 0 && identities[ref.slot].serial == ref.serial;
  }
  std::string id(Slot slot) const { return pool_of(slot).population->id(identities[slot].number); }
  /// The slot of the living component with that id, or no_slot.
  Slot find(const std::string& id) const;

  Resident resident(Slot slot) const { return {slot, places[slot].index, identities[slot].number}; }

  /// These act for the component in `current`. post() returns the place for the message in `payloads`.
  std::uint32_t post(Channel& channel, Edge edge);
  void wake_after(Duration advance);
  void rewire(Channel& channel, Pair pair, bool add, Value end = {});
  void collect_outputs();
  /// Along one kind of link, or along all if `channel` is null.
  BreadthFirst& search_from(Slot root, const Channel* channel);

  /// Gives a slot to a new component of a pool, whose parameters and state the caller then sets.
  Slot admit(std::uint32_t pool_number);
  /// Frees the slot of a component that has no links left.
  void dismiss(Slot slot);
  void set_timer(Slot slot, Tag due);

  Value save() const;
  void restore(const Value& saved);

  const Plan& plan;
  /// The date of time 0.
  std::optional<Date> start;
  Tag tag;
  /// The component whose hook is running.
  Slot current = no_slot;
  Shortcut shortcut;
  std::vector<Place> places;
  std::vector<Identity> identities;
  std::vector<Slot> free_slots;
  std::uint64_t next_serial = 1;
  /// The messages that found their receiver removed, since they were last reported.
  std::int64_t dropped = 0;
  std::vector<Pool> pools;
  std::vector<Channel> channels;
  Requests requests;
  BreadthFirst search;

  EventList<Slot> timers;
  /// Those that asked to wake at the next microstep.
  std::vector<Slot> restless;

  /// What an `input` hook is given.
  std::uint32_t input_port = 0;
  const Value* input_value = nullptr;
  /// What the hook at work has sent on its output ports.
  std::shared_ptr<detail::Post> letters = detail::make_lone_post();
  std::function<void(Slot sender, std::uint32_t port, const Value& value)> on_output;
};

}  // namespace simweft::network
