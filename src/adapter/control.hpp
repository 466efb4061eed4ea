#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "mapping.hpp"
#include "simweft/adapter/interface.hpp"
#include "simweft/adapter/pacer.hpp"
#include "simweft/bus/simulator.hpp"

/// The adapter's control part. It maps between model data and formal data, and converts between formal data
/// and system data. It knows nothing of when the model runs, which is the exchange part's business.
namespace simweft::formal {

/// Where a binding meets the model: one port that carries whole records, or loose ports, one for each field.
struct Attachment {
  /// Throws an InputError if the binding names a port that does not exist.
  Attachment(const Binding& binding, const std::vector<Port>& ports, std::string_view direction);

  /// Nothing for loose ports.
  std::optional<std::uint32_t> port;
  /// Whether the port carries lists of records.
  bool listed = false;
  /// The record as the model has it, and what messages call it.
  Type record;
  std::string name;
};

/// Turns a model's outputs into updates or interactions.
class Publisher {
 public:
  /// The results go to `port`.
  Publisher(const Binding& binding, const Ports& model, std::uint32_t port, Problems& problems);

  /// Appends what the model's messages of one step give, which are those of `outputs` in [first, last).
  void publish(Time time, std::vector<Message>& outputs, std::size_t first, std::size_t last);

  bool reads(std::uint32_t port) const { return attachment_.port ? port == attachment_.port : read_[port]; }

  Value save() const { return Value::list(latest_); }
  void restore(const Value& state);

 private:
  void map(const Value& record, Time time, std::vector<Message>& outputs);
  void gather(Time time, std::vector<Message>& outputs, std::size_t first, std::size_t last);

  const Binding& binding_;
  std::uint32_t port_;
  Attachment attachment_;
  Mapping mapping_;
  std::optional<MessageExpression> where_;
  /// For loose ports: which ones are read, and their latest values.
  std::vector<bool> read_;
  std::vector<Value> latest_;
};

/// Turns formal records into a model's inputs.
class Inlet {
 public:
  Inlet(const Binding& binding, const Type& formal, const Ports& model, Problems& problems);

  /// Appends the inputs for `records`, which arrive together.
  void map(std::span<const Value> records, Time time, std::vector<Message>& inputs);
  bool uses(std::string_view field) const { return mapping_.uses(field); }

 private:
  Mapping::Spec specify(const Type& formal, const Ports& model);

  const Binding& binding_;
  Attachment attachment_;
  Setting map_;
  /// For loose ports, the port of each mapped field.
  std::vector<std::uint32_t> ports_;
  Mapping mapping_;
};

/// The instances of an object class outside the hierarchy, as one subscriber knows them. It merges partial
/// updates, and passes on each instance's latest state at the subscriber's period.
class Mirror {
 public:
  Mirror(const Binding& binding, const Inlet& inlet);

  void update(const Value& update, Tag tag);
  Time next() const { return state_.pacer.next(); }
  /// Appends the views that are due.
  void flush(Time now, std::vector<Value>& views);

  Value save() const;
  void restore(const Value& state);

 private:
  struct Instance {
    Value id;
    std::vector<Value> attributes;
    bool announced = false;
    bool removed = false;
    SIMWEFT_FIELDS(id, attributes, announced, removed)
  };
  struct State {
    std::vector<Instance> instances;
    /// The places of instances that are gone, for new ones.
    std::vector<std::uint32_t> free;
    Pacer pacer;
    SIMWEFT_FIELDS(instances, free, pacer)
  };

  std::uint32_t admit(const Value& id);
  bool is_complete(const Instance& instance) const;

  const Binding& binding_;
  Type view_;
  std::vector<std::size_t> needed_;
  State state_;
  std::unordered_map<std::string, std::uint32_t> places_;
};

/// Whether the model would notice a view. Removals reach only a model that maps `removed`.
bool is_visible(const Value& view, const Inlet& inlet);

/// An order as one record of switch_message_type() for each entity.
std::vector<Value> switch_messages(const Value& order);

}  // namespace simweft::formal
