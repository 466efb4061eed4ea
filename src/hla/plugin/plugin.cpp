// Passes Simweft's calls on to the standard C++ API of IEEE 1516.1-2010.

// The standard's headers use auto_ptr without including it.
#include <memory>
//
#include <RTI/RTI1516.h>
#include <RTI/time/HLAfloat64Interval.h>
#include <RTI/time/HLAinteger64Interval.h>

#include <mutex>

#include "callbacks.hpp"

namespace simweft {
namespace plugin {
namespace {

bool is_portico() {
  static const bool portico = rtiName() == L"Portico";
  return portico;
}

/// Portico's ambassadors in one process must take turns: it lists them without a lock, and one that gets a
/// message while it joins loses all later timestamps. Its calls do not wait for each other.
std::unique_lock<std::mutex> take_turn() {
  static std::mutex mutex;
  return is_portico() ? std::unique_lock<std::mutex>(mutex) : std::unique_lock<std::mutex>();
}

SimweftBytes view(const std::string& text) { return {text.data(), text.size()}; }
VariableLengthData copy(SimweftBytes bytes) { return {bytes.size == 0 ? "" : bytes.data, bytes.size}; }

std::vector<std::wstring> texts(const SimweftRecord& call) {
  std::vector<std::wstring> all;
  for (size_t i = 0; i < call.count; ++i) all.push_back(wide(call.data[i].bytes));
  return all;
}

template <class Handle>
std::map<Handle, VariableLengthData> values(const SimweftRecord& call, const Numbers<Handle>& numbers) {
  std::map<Handle, VariableLengthData> all;
  for (size_t i = 0; i < call.count; ++i) all[numbers.at(call.data[i].field)] = copy(call.data[i].bytes);
  return all;
}

/// Calls `use` with the record's time, or with nothing if it has none.
template <class Use>
void with_time(const SimweftRecord& call, Use use) {
  if (call.time_type == simweft_integer_time) return use(HLAinteger64Time(call.integer));
  if (call.time_type == simweft_real_time) return use(HLAfloat64Time(call.real));
  use();
}

class Ambassador {
 public:
  /// Keeps the text for the caller.
  int fail(SimweftRecord& call, SimweftStatus status, std::string why) {
    latest_.name = std::move(why);
    call.name = view(latest_.name);
    return status;
  }

  void serve(SimweftRecord& call) {
    if (!known_.fault.empty()) throw std::runtime_error(known_.fault);
    if (call.what == simweft_poll) return poll(call);
    if (call.what <= simweft_destroy) return manage_federation(call);
    if (call.what <= simweft_subscribe_interactions) return declare(call);
    if (call.what <= simweft_send) return exchange(call);
    coordinate(call);
  }

 private:
  AttributeHandleSet attributes(const SimweftRecord& call) const {
    AttributeHandleSet all;
    for (size_t i = 0; i < call.count; ++i) all.insert(known_.attributes.at(call.data[i].field));
    return all;
  }

  /// OpenRTI does not know a federate's own name.
  FederateHandle federate(const std::wstring& name) {
    return name == name_ ? self_ : rti_->getFederateHandle(name);
  }

  void manage_federation(const SimweftRecord& call) {
    const std::wstring name = wide(call.name);
    if (call.what == simweft_connect) {
      rti_.reset(RTIambassadorFactory().createRTIambassador().release());
      rti_->connect(known_, HLA_EVOKED, name);
    } else if (call.what == simweft_create) {
      rti_->createFederationExecution(
          name, texts(call), call.time_type == simweft_real_time ? L"HLAfloat64Time" : L"HLAinteger64Time");
    } else if (call.what == simweft_join) {
      name_ = wide(call.tag);
      self_ = rti_->joinFederationExecution(name_, L"Simweft", name, texts(call));
    } else if (call.what == simweft_resign) {
      rti_->resignFederationExecution(DELETE_OBJECTS);
    } else {
      rti_->destroyFederationExecution(name);
    }
  }

  void declare(SimweftRecord& call) {
    const std::wstring name = wide(call.name);
    const auto objects = [&] { return known_.object_classes.at(call.subject); };
    const auto interactions = [&] { return known_.interaction_classes.at(call.subject); };
    switch (call.what) {
      case simweft_object_class:
        call.object = known_.object_classes.of(rti_->getObjectClassHandle(name));
        return;
      case simweft_attribute:
        call.object = known_.attributes.of(rti_->getAttributeHandle(objects(), name));
        return;
      case simweft_interaction_class:
        call.object = known_.interaction_classes.of(rti_->getInteractionClassHandle(name));
        return;
      case simweft_parameter:
        call.object = known_.parameters.of(rti_->getParameterHandle(interactions(), name));
        return;
      case simweft_publish_objects:
        return rti_->publishObjectClassAttributes(objects(), attributes(call));
      case simweft_subscribe_objects:
        return rti_->subscribeObjectClassAttributes(objects(), attributes(call));
      case simweft_publish_interactions:
        return rti_->publishInteractionClass(interactions());
      default:
        return rti_->subscribeInteractionClass(interactions());
    }
  }

  void exchange(SimweftRecord& call) {
    const VariableLengthData tag = copy(call.tag);
    const auto object = [&] { return known_.objects.at(call.object); };
    switch (call.what) {
      case simweft_reserve_name:
        return rti_->reserveObjectInstanceName(wide(call.name));
      case simweft_register_object: {
        const ObjectClassHandle& subject = known_.object_classes.at(call.subject);
        call.object =
            known_.objects.of(call.name.size == 0 ? rti_->registerObjectInstance(subject)
                                                  : rti_->registerObjectInstance(subject, wide(call.name)));
        return;
      }
      case simweft_update:
        return with_time(call, [&](const auto&... time) {
          rti_->updateAttributeValues(object(), values(call, known_.attributes), tag, time...);
        });
      case simweft_delete_object:
        with_time(call, [&](const auto&... time) { rti_->deleteObjectInstance(object(), tag, time...); });
        return known_.objects.forget(call.object);
      case simweft_order_attributes:
        return rti_->changeAttributeOrderType(object(), attributes(call), TIMESTAMP);
      case simweft_order_interactions:
        return rti_->changeInteractionOrderType(known_.interaction_classes.at(call.subject), TIMESTAMP);
      case simweft_request_values:
        return rti_->requestAttributeValueUpdate(object(), attributes(call), tag);
      default:
        return with_time(call, [&](const auto&... time) {
          rti_->sendInteraction(known_.interaction_classes.at(call.subject), values(call, known_.parameters),
                                tag, time...);
        });
    }
  }

  void coordinate(const SimweftRecord& call) {
    const bool whole = call.time_type == simweft_integer_time;
    switch (call.what) {
      case simweft_register_point: {
        // Portico cannot look up a federate by its name, so there a point is for all.
        if (call.count == 0 || is_portico())
          return rti_->registerFederationSynchronizationPoint(wide(call.name), copy({}));
        FederateHandleSet federates;
        for (const std::wstring& name : texts(call)) federates.insert(federate(name));
        return rti_->registerFederationSynchronizationPoint(wide(call.name), copy({}), federates);
      }
      case simweft_achieve_point:
        return rti_->synchronizationPointAchieved(wide(call.name));
      case simweft_find_federate:
        federate(wide(call.name));
        return;
      case simweft_regulate:
        return whole ? rti_->enableTimeRegulation(HLAinteger64Interval(call.integer))
                     : rti_->enableTimeRegulation(HLAfloat64Interval(call.real));
      case simweft_call_roll:
        return call_roll();
      case simweft_constrain:
        rti_->enableAsynchronousDelivery();
        return rti_->enableTimeConstrained();
      case simweft_request_tar:
        return whole ? rti_->timeAdvanceRequest(HLAinteger64Time(call.integer))
                     : rti_->timeAdvanceRequest(HLAfloat64Time(call.real));
      default:
        return whole ? rti_->nextMessageRequest(HLAinteger64Time(call.integer))
                     : rti_->nextMessageRequest(HLAfloat64Time(call.real));
    }
  }

  /// OpenRTI fetches subscriptions from the other federates only after a publication, and drops what is sent
  /// until they have come. The one request that each federate answers unasked, in line behind them, is that
  /// to regulate time. With a lookahead of ages it holds nobody back, and poll() takes it back.
  void call_roll() {
    if (rtiName() != L"OpenRTI") throw NameNotFound(L"this RTI has no roll call");
    calls_roll_ = true;
    rti_->getTimeFactory()->getName() == L"HLAinteger64Time"
        ? rti_->enableTimeRegulation(HLAinteger64Interval(int64_t{1} << 62))
        : rti_->enableTimeRegulation(HLAfloat64Interval(1e300));
  }

  void poll(SimweftRecord& call) {
    // Its result is of no use: Portico says that there is more while it holds messages for a later grant.
    if (known_.queue.empty()) rti_->evokeCallback(call.real);
    call.what = simweft_no_callback;
    if (known_.queue.empty()) return;
    latest_ = std::move(known_.queue.front());
    known_.queue.pop_front();
    if (calls_roll_ && latest_.record.what == simweft_regulating) {
      calls_roll_ = false;
      rti_->disableTimeRegulation();
      latest_.record.what = simweft_roll_answered;
    }
    data_.clear();
    for (const auto& datum : latest_.data) data_.push_back({datum.first, view(datum.second)});
    call = latest_.record;
    call.name = view(latest_.name);
    call.tag = view(latest_.tag);
    call.data = data_.data();
    call.count = data_.size();
  }

  struct Disconnect {
    void operator()(RTIambassador* rti) const {
      try {
        rti->disconnect();
      } catch (const Exception&) {  // NOLINT(bugprone-empty-catch): it is deleted either way
      }
      delete rti;
    }
  };

  Callbacks known_;
  std::unique_ptr<RTIambassador, Disconnect> rti_;
  std::wstring name_;
  FederateHandle self_;
  bool calls_roll_ = false;
  Callback latest_;
  std::vector<SimweftDatum> data_;
};

template <class... Sorts>
bool is_any_of(const Exception& error) {
  bool found = false;
  for (const bool is : {dynamic_cast<const Sorts*>(&error) != nullptr...}) found = found || is;
  return found;
}

SimweftStatus status_of(const Exception& error) {
  if (is_any_of<FederationExecutionAlreadyExists, FederatesCurrentlyJoined, FederateNameAlreadyInUse>(error))
    return simweft_taken;
  return is_any_of<FederationExecutionDoesNotExist, NameNotFound>(error) ? simweft_missing : simweft_failed;
}

/// Some exceptions have no words but their name, which is the last part of their type's.
std::string words_of(const Exception& error) {
  std::string name = typeid(error).name();
  name.erase(0, name.find_last_of("0123456789") + 1);
  name.pop_back();
  const std::string text = narrow(error.what());
  return text.find(name) != std::string::npos ? text : text.empty() ? name : name + ": " + text;
}

}  // namespace
}  // namespace plugin
}  // namespace simweft

int simweft_rti2_call(void** ambassador, SimweftRecord* record) {
  using namespace simweft::plugin;
  const auto turn = take_turn();
  if (*ambassador == nullptr) *ambassador = new Ambassador();
  Ambassador& self = *static_cast<Ambassador*>(*ambassador);
  try {
    self.serve(*record);
    return simweft_done;
  } catch (const Exception& error) {
    return self.fail(*record, status_of(error), words_of(error));
  } catch (const std::exception& error) {
    return self.fail(*record, simweft_failed, error.what());
  } catch (...) {
    return self.fail(*record, simweft_failed, "an exception of the RTI's own");
  }
}

void simweft_rti2_close(void* ambassador) {
  const auto turn = simweft::plugin::take_turn();
  delete static_cast<simweft::plugin::Ambassador*>(ambassador);
}
