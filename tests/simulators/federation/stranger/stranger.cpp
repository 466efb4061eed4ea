// A federate that knows the standard API of IEEE 1516.1-2010 and nothing of Simweft.
//
//   stranger ADDRESS FEDERATION float64|int64 MODULE...
//
// It makes the call that each line of its input names, prints the callbacks that come meanwhile, and then
// "ok". Bytes are in hex, and "-" is no time or no tag. It answers requests for values with the latest that
// it sent.

// The standard's headers use auto_ptr without including it.
#include <memory>
//
#include <RTI/NullFederateAmbassador.h>
#include <RTI/RTIambassador.h>
#include <RTI/RTIambassadorFactory.h>
#include <RTI/time/HLAfloat64Interval.h>
#include <RTI/time/HLAfloat64Time.h>
#include <RTI/time/HLAinteger64Interval.h>
#include <RTI/time/HLAinteger64Time.h>

#include <poll.h>

#include <iostream>
#include <iterator>
#include <sstream>
#include <utility>

namespace {

using namespace rti1516e;
using Text = std::wstring;
using Bytes = VariableLengthData;

Text hex(const Bytes& bytes) {
  Text text;
  for (size_t i = 0; i < bytes.size(); ++i) {
    const unsigned char byte = static_cast<const unsigned char*>(bytes.data())[i];
    text += {L"0123456789abcdef"[byte / 16], L"0123456789abcdef"[byte % 16]};
  }
  return text.empty() ? L"-" : text;
}

Bytes unhex(const Text& text) {
  std::string bytes;
  for (size_t i = 0; i + 1 < text.size(); i += 2)
    bytes += static_cast<char>(std::stoi(text.substr(i, 2), nullptr, 16));
  return {bytes.data(), bytes.size()};
}

class Stranger : public NullFederateAmbassador {
 public:
  explicit Stranger(const std::vector<Text>& arguments)
      : whole_(arguments[2] == L"int64"), rti_(RTIambassadorFactory().createRTIambassador().release()) {
    const std::vector<Text> modules(arguments.begin() + 3, arguments.end());
    rti_->connect(*this, HLA_EVOKED, arguments[0]);
    try {
      rti_->createFederationExecution(arguments[1], modules,
                                      whole_ ? L"HLAinteger64Time" : L"HLAfloat64Time");
    } catch (const FederationExecutionAlreadyExists&) {
      std::wcout << L"late\n";
    }
    rti_->joinFederationExecution(L"stranger", L"test", arguments[1]);
  }

  void obey(const std::vector<Text>& words) {
    const Text& verb = words[0];
    if (verb == L"publish" || verb == L"subscribe") {
      declare(verb == L"publish", words);
    } else if (verb == L"register") {
      await([&] { rti_->reserveObjectInstanceName(words[2]); });
      rti_->registerObjectInstance(rti_->getObjectClassHandle(words[1]), words[2]);
    } else if (verb == L"update") {
      update(words);
    } else if (verb == L"send") {
      send(words);
    } else if (verb == L"request") {
      const ObjectInstanceHandle object = rti_->getObjectInstanceHandle(words[1]);
      rti_->requestAttributeValueUpdate(object, attributes(rti_->getKnownObjectClassHandle(object), words),
                                        {});
    } else if (verb == L"manage") {
      await([&] {
        whole_ ? rti_->enableTimeRegulation(HLAinteger64Interval(std::stoll(words[1])))
               : rti_->enableTimeRegulation(HLAfloat64Interval(std::stod(words[1])));
      });
      await([&] { rti_->enableTimeConstrained(); });
    } else if (verb == L"advance") {
      await([&] { at(words[1], [&](const auto&... time) { request(time...); }); });
    } else if (verb == L"point") {
      await([&] { rti_->registerFederationSynchronizationPoint(words[1], {}); });
      await([&] { rti_->synchronizationPointAchieved(words[1]); });
    } else if (verb == L"listen") {
      while (heard_ == reported_) evoke();
    } else {
      rti_->resignFederationExecution(DELETE_OBJECTS);
    }
    reported_ = heard_;
  }

  /// Other federates wait for this one's RTI, which works only while it is evoked.
  bool idle() {
    for (pollfd input{0, POLLIN, 0}; ::poll(&input, 1, 0) == 0;) evoke();
    return true;
  }

 private:
  void request() {}
  void request(const LogicalTime& time) { rti_->timeAdvanceRequest(time); }

  void evoke() {
    rti_->evokeCallback(0.005);
    for (const ObjectInstanceHandle& object : std::exchange(wanted_, {}))
      rti_->updateAttributeValues(object, latest_[object], {});
  }

  template <class Ask>
  void await(Ask ask) {
    answered_ = false;
    for (ask(); !answered_;) evoke();
  }

  template <class Use>
  void at(const Text& time, Use use) const {
    if (time == L"-") return use();
    whole_ ? use(HLAinteger64Time(std::stoll(time))) : use(HLAfloat64Time(std::stod(time)));
  }

  AttributeHandleSet attributes(const ObjectClassHandle& of, const std::vector<Text>& words) {
    AttributeHandleSet set;
    for (size_t i = 2; i < words.size(); ++i) set.insert(rti_->getAttributeHandle(of, words[i]));
    return set;
  }

  void declare(bool publish, const std::vector<Text>& words) {
    if (words[1].find(L"HLAobjectRoot") == 0) {
      const ObjectClassHandle of = rti_->getObjectClassHandle(words[1]);
      for (size_t i = 2; i < words.size(); ++i)
        attribute_names_[rti_->getAttributeHandle(of, words[i])] = words[i];
      return publish ? rti_->publishObjectClassAttributes(of, attributes(of, words))
                     : rti_->subscribeObjectClassAttributes(of, attributes(of, words));
    }
    const InteractionClassHandle of = rti_->getInteractionClassHandle(words[1]);
    class_names_[of] = words[1].substr(words[1].rfind('.') + 1);
    for (size_t i = 2; i < words.size(); ++i)
      parameter_names_[of][rti_->getParameterHandle(of, words[i])] = words[i];
    publish ? rti_->publishInteractionClass(of) : rti_->subscribeInteractionClass(of);
  }

  /// update OBJECT TIME TAG [ATTRIBUTE BYTES]...
  void update(const std::vector<Text>& words) {
    const ObjectInstanceHandle object = rti_->getObjectInstanceHandle(words[1]);
    AttributeHandleValueMap values;
    for (size_t i = 4; i < words.size(); i += 2) {
      const AttributeHandle attribute =
          rti_->getAttributeHandle(rti_->getKnownObjectClassHandle(object), words[i]);
      latest_[object][attribute] = values[attribute] = unhex(words[i + 1]);
      if (words[2] != L"-") rti_->changeAttributeOrderType(object, {attribute}, TIMESTAMP);
    }
    at(words[2],
       [&](const auto&... time) { rti_->updateAttributeValues(object, values, unhex(words[3]), time...); });
  }

  /// send CLASS TIME TAG [PARAMETER BYTES]...
  void send(const std::vector<Text>& words) {
    const InteractionClassHandle of = rti_->getInteractionClassHandle(words[1]);
    ParameterHandleValueMap values;
    for (size_t i = 4; i < words.size(); i += 2)
      values[rti_->getParameterHandle(of, words[i])] = unhex(words[i + 1]);
    if (words[2] != L"-") rti_->changeInteractionOrderType(of, TIMESTAMP);
    at(words[2], [&](const auto&... time) { rti_->sendInteraction(of, values, unhex(words[3]), time...); });
  }

  Text text_of(const LogicalTime& time, OrderType received) const {
    if (received == RECEIVE) return L"-";
    return whole_ ? std::to_wstring(static_cast<const HLAinteger64Time&>(time).getTime())
                  : std::to_wstring(static_cast<const HLAfloat64Time&>(time).getTime());
  }

  template <class Values, class Names>
  void print(const Text& verb, const Text& subject, const Text& time, const Bytes& tag, const Values& values,
             Names& names) {
    ++heard_;
    std::wcout << verb << ' ' << subject << ' ' << time << ' ' << hex(tag);
    for (const auto& value : values) std::wcout << ' ' << names[value.first] << ' ' << hex(value.second);
    std::wcout << '\n';
  }
  void print(const Text& verb, const ObjectInstanceHandle& object, const Text& time, const Bytes& tag,
             const AttributeHandleValueMap& values = {}) {
    print(verb, object_names_[object], time, tag, values, attribute_names_);
  }

  // OpenRTI never makes the callbacks that have a retraction handle.
  void discoverObjectInstance(ObjectInstanceHandle object, ObjectClassHandle,
                              const Text& name) noexcept override {
    object_names_[object] = name;
    print(L"discover", object, L"-", {});
  }
  void reflectAttributeValues(ObjectInstanceHandle object, const AttributeHandleValueMap& values,
                              const Bytes& tag, OrderType, TransportationType,
                              SupplementalReflectInfo) noexcept override {
    print(L"reflect", object, L"-", tag, values);
  }
  void reflectAttributeValues(ObjectInstanceHandle object, const AttributeHandleValueMap& values,
                              const Bytes& tag, OrderType, TransportationType, const LogicalTime& time,
                              OrderType order, SupplementalReflectInfo) noexcept override {
    print(L"reflect", object, text_of(time, order), tag, values);
  }
  void receiveInteraction(InteractionClassHandle of, const ParameterHandleValueMap& values, const Bytes& tag,
                          OrderType, TransportationType, SupplementalReceiveInfo) noexcept override {
    print(L"receive", class_names_[of], L"-", tag, values, parameter_names_[of]);
  }
  void receiveInteraction(InteractionClassHandle of, const ParameterHandleValueMap& values, const Bytes& tag,
                          OrderType, TransportationType, const LogicalTime& time, OrderType order,
                          SupplementalReceiveInfo) noexcept override {
    print(L"receive", class_names_[of], text_of(time, order), tag, values, parameter_names_[of]);
  }
  void removeObjectInstance(ObjectInstanceHandle object, const Bytes& tag, OrderType,
                            SupplementalRemoveInfo) noexcept override {
    print(L"remove", object, L"-", tag);
  }
  void removeObjectInstance(ObjectInstanceHandle object, const Bytes& tag, OrderType, const LogicalTime& time,
                            OrderType order, SupplementalRemoveInfo) noexcept override {
    print(L"remove", object, text_of(time, order), tag);
  }
  void provideAttributeValueUpdate(ObjectInstanceHandle object, const AttributeHandleSet&,
                                   const Bytes&) noexcept override {
    if (latest_.count(object) > 0) wanted_.push_back(object);
  }

  void objectInstanceNameReservationSucceeded(const Text&) noexcept override { answered_ = true; }
  void announceSynchronizationPoint(const Text&, const Bytes&) noexcept override { answered_ = true; }
  void federationSynchronized(const Text&, const FederateHandleSet&) noexcept override { answered_ = true; }
  void timeRegulationEnabled(const LogicalTime&) noexcept override { answered_ = true; }
  void timeConstrainedEnabled(const LogicalTime&) noexcept override { answered_ = true; }
  void timeAdvanceGrant(const LogicalTime&) noexcept override { answered_ = true; }

  bool whole_;
  std::unique_ptr<RTIambassador> rti_;
  bool answered_ = false;
  size_t heard_ = 0;
  size_t reported_ = 0;
  std::map<ObjectInstanceHandle, Text> object_names_;
  std::map<AttributeHandle, Text> attribute_names_;
  std::map<InteractionClassHandle, Text> class_names_;
  std::map<InteractionClassHandle, std::map<ParameterHandle, Text>> parameter_names_;
  std::map<ObjectInstanceHandle, AttributeHandleValueMap> latest_;
  std::vector<ObjectInstanceHandle> wanted_;
};

}  // namespace

int main(int count, char** given) {
  std::vector<Text> arguments;
  for (const std::string& argument : std::vector<std::string>(given + 1, given + count))
    arguments.emplace_back(argument.begin(), argument.end());
  try {
    Stranger stranger(arguments);
    for (Text line; std::wcout << L"ok\n"
                               << std::flush &&
                    stranger.idle() && std::getline(std::wcin, line);) {
      std::wistringstream words(line);
      stranger.obey({std::istream_iterator<Text, wchar_t>(words), {}});
    }
  } catch (const Exception& error) {
    std::wcerr << error.what() << '\n';
    return 1;
  }
}
