#pragma once

#include <RTI/NullFederateAmbassador.h>
#include <RTI/time/HLAfloat64Time.h>
#include <RTI/time/HLAinteger64Time.h>

#include <codecvt>
#include <deque>
#include <locale>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "interface.h"

namespace simweft {
namespace plugin {

using namespace rti1516e;

inline std::wstring wide(SimweftBytes text) {
  return std::wstring_convert<std::codecvt_utf8<wchar_t>>().from_bytes(text.data, text.data + text.size);
}

inline std::string narrow(const std::wstring& text) {
  return std::wstring_convert<std::codecvt_utf8<wchar_t>>("?").to_bytes(text);
}

/// Numbers the RTI's handles of one sort.
template <class Handle>
class Numbers {
 public:
  uint32_t of(const Handle& handle) {
    const auto found = numbers_.find(handle);
    if (found != numbers_.end()) return found->second;
    handles_.emplace(++last_, handle);
    return numbers_[handle] = last_;
  }

  const Handle& at(uint32_t number) const {
    const auto found = handles_.find(number);
    if (found == handles_.end()) throw std::runtime_error("the handle is not known");
    return found->second;
  }

  void forget(uint32_t number) {
    numbers_.erase(at(number));
    handles_.erase(number);
  }

 private:
  std::map<Handle, uint32_t> numbers_;
  std::map<uint32_t, Handle> handles_;
  uint32_t last_ = 0;
};

struct Callback {
  SimweftRecord record{};
  std::string name;
  std::string tag;
  std::vector<std::pair<uint32_t, std::string>> data;
};

/// Queues the callbacks that Simweft uses.
class Callbacks : public NullFederateAmbassador {
 public:
  Numbers<ObjectClassHandle> object_classes;
  Numbers<AttributeHandle> attributes;
  Numbers<InteractionClassHandle> interaction_classes;
  Numbers<ParameterHandle> parameters;
  Numbers<ObjectInstanceHandle> objects;
  std::deque<Callback> queue;
  /// Why the connection was lost, if it was.
  std::string fault;

 private:
  using Text = const std::wstring&;
  using Tag = const VariableLengthData&;
  using Time = const LogicalTime&;
  using Attributes = const AttributeHandleValueMap&;
  using Parameters = const ParameterHandleValueMap&;

  static std::string bytes(Tag data) {
    return data.size() == 0 ? std::string() : std::string(static_cast<const char*>(data.data()), data.size());
  }

  Callback& add(SimweftCallback what, Text name = {}) {
    queue.emplace_back();
    queue.back().record.what = what;
    if (!name.empty()) queue.back().name = narrow(name);
    return queue.back();
  }

  /// Casts, since Portico's converting constructors never return.
  static void stamp(Callback& callback, Time time, OrderType order = TIMESTAMP) {
    if (order != TIMESTAMP) return;
    if (const auto* integer = dynamic_cast<const HLAinteger64Time*>(&time)) {
      callback.record.time_type = simweft_integer_time;
      callback.record.integer = integer->getTime();
    } else if (const auto* real = dynamic_cast<const HLAfloat64Time*>(&time)) {
      callback.record.time_type = simweft_real_time;
      callback.record.real = real->getTime();
    }
  }

  Callback& about(SimweftCallback what, const ObjectInstanceHandle& object, Tag tag) {
    Callback& callback = add(what);
    callback.record.object = objects.of(object);
    callback.tag = bytes(tag);
    if (what == simweft_removed) objects.forget(callback.record.object);
    return callback;
  }

  Callback& reflect(const ObjectInstanceHandle& object, Attributes values, Tag tag) {
    Callback& callback = about(simweft_reflected, object, tag);
    for (const auto& value : values)
      callback.data.emplace_back(attributes.of(value.first), bytes(value.second));
    return callback;
  }

  Callback& receive(const InteractionClassHandle& subject, Parameters values, Tag tag) {
    Callback& callback = add(simweft_received);
    callback.record.subject = interaction_classes.of(subject);
    callback.tag = bytes(tag);
    for (const auto& value : values)
      callback.data.emplace_back(parameters.of(value.first), bytes(value.second));
    return callback;
  }

  void connectionLost(Text why) noexcept override { fault = "the connection was lost: " + narrow(why); }

  void synchronizationPointRegistrationSucceeded(Text label) noexcept override {
    add(simweft_point_registered, label);
  }
  void synchronizationPointRegistrationFailed(Text label,
                                              SynchronizationPointFailureReason) noexcept override {
    add(simweft_point_refused, label);
  }
  void announceSynchronizationPoint(Text label, Tag) noexcept override {
    add(simweft_point_announced, label);
  }
  void federationSynchronized(Text label, const FederateHandleSet&) noexcept override {
    add(simweft_synchronised, label);
  }
  void objectInstanceNameReservationSucceeded(Text name) noexcept override {
    add(simweft_name_reserved, name);
  }
  void objectInstanceNameReservationFailed(Text name) noexcept override { add(simweft_name_refused, name); }

  void discoverObjectInstance(ObjectInstanceHandle object, ObjectClassHandle subject,
                              Text name) noexcept override {
    SimweftRecord& record = add(simweft_discovered, name).record;
    record.object = objects.of(object);
    record.subject = object_classes.of(subject);
  }
  void discoverObjectInstance(ObjectInstanceHandle object, ObjectClassHandle subject, Text name,
                              FederateHandle) noexcept override {
    discoverObjectInstance(object, subject, name);
  }
  void provideAttributeValueUpdate(ObjectInstanceHandle object, const AttributeHandleSet& wanted,
                                   Tag tag) noexcept override {
    Callback& callback = about(simweft_values_wanted, object, tag);
    for (const AttributeHandle& attribute : wanted) callback.data.emplace_back(attributes.of(attribute), "");
  }

  void reflectAttributeValues(ObjectInstanceHandle object, Attributes values, Tag tag, OrderType,
                              TransportationType, SupplementalReflectInfo) noexcept override {
    reflect(object, values, tag);
  }
  void reflectAttributeValues(ObjectInstanceHandle object, Attributes values, Tag tag, OrderType,
                              TransportationType, Time time, OrderType order,
                              SupplementalReflectInfo) noexcept override {
    stamp(reflect(object, values, tag), time, order);
  }
  void reflectAttributeValues(ObjectInstanceHandle object, Attributes values, Tag tag, OrderType,
                              TransportationType, Time time, OrderType order, MessageRetractionHandle,
                              SupplementalReflectInfo) noexcept override {
    stamp(reflect(object, values, tag), time, order);
  }

  void receiveInteraction(InteractionClassHandle subject, Parameters values, Tag tag, OrderType,
                          TransportationType, SupplementalReceiveInfo) noexcept override {
    receive(subject, values, tag);
  }
  void receiveInteraction(InteractionClassHandle subject, Parameters values, Tag tag, OrderType,
                          TransportationType, Time time, OrderType order,
                          SupplementalReceiveInfo) noexcept override {
    stamp(receive(subject, values, tag), time, order);
  }
  void receiveInteraction(InteractionClassHandle subject, Parameters values, Tag tag, OrderType,
                          TransportationType, Time time, OrderType order, MessageRetractionHandle,
                          SupplementalReceiveInfo) noexcept override {
    stamp(receive(subject, values, tag), time, order);
  }

  void removeObjectInstance(ObjectInstanceHandle object, Tag tag, OrderType,
                            SupplementalRemoveInfo) noexcept override {
    about(simweft_removed, object, tag);
  }
  void removeObjectInstance(ObjectInstanceHandle object, Tag tag, OrderType, Time time, OrderType order,
                            SupplementalRemoveInfo) noexcept override {
    stamp(about(simweft_removed, object, tag), time, order);
  }
  void removeObjectInstance(ObjectInstanceHandle object, Tag tag, OrderType, Time time, OrderType order,
                            MessageRetractionHandle, SupplementalRemoveInfo) noexcept override {
    stamp(about(simweft_removed, object, tag), time, order);
  }

  void timeRegulationEnabled(Time time) noexcept override { stamp(add(simweft_regulating), time); }
  void timeConstrainedEnabled(Time time) noexcept override { stamp(add(simweft_constrained), time); }
  void timeAdvanceGrant(Time time) noexcept override { stamp(add(simweft_granted), time); }
};

}  // namespace plugin
}  // namespace simweft
