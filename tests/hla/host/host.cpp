// host ADDRESS FEDERATION FOM CLASS [ENTITY LEVEL NANOSECONDS]...
//
// A host federate on the standard API, with none of Simweft's code. It asks for switches, in receive order
// where the time is 0, and prints the responses and the names of the objects that it discovers.

#include <memory>
//
#include <RTI/NullFederateAmbassador.h>
#include <RTI/RTIambassador.h>
#include <RTI/RTIambassadorFactory.h>
#include <RTI/encoding/BasicDataElements.h>
#include <RTI/time/HLAinteger64Interval.h>
#include <RTI/time/HLAinteger64Time.h>

#include <iostream>
#include <string>
#include <vector>

using namespace rti1516e;

namespace {

struct Host : NullFederateAmbassador {
  void announceSynchronizationPoint(const std::wstring&, const VariableLengthData&) noexcept override {
    announced = true;
  }
  void timeRegulationEnabled(const LogicalTime&) noexcept override { regulating = true; }
  void timeAdvanceGrant(const LogicalTime&) noexcept override { granted = true; }
  void discoverObjectInstance(ObjectInstanceHandle, ObjectClassHandle,
                              const std::wstring& name) noexcept override {
    std::wcout << "object " << name << '\n';
  }
  void discoverObjectInstance(ObjectInstanceHandle object, ObjectClassHandle subject,
                              const std::wstring& name, FederateHandle) noexcept override {
    discoverObjectInstance(object, subject, name);
  }
  void receiveInteraction(InteractionClassHandle, const ParameterHandleValueMap& values,
                          const VariableLengthData&, OrderType, TransportationType,
                          SupplementalReceiveInfo) noexcept override {
    responses.push_back(values);
  }
  void receiveInteraction(InteractionClassHandle, const ParameterHandleValueMap& values,
                          const VariableLengthData&, OrderType, TransportationType, const LogicalTime&,
                          OrderType, SupplementalReceiveInfo) noexcept override {
    responses.push_back(values);
  }
  void receiveInteraction(InteractionClassHandle, const ParameterHandleValueMap& values,
                          const VariableLengthData&, OrderType, TransportationType, const LogicalTime&,
                          OrderType, MessageRetractionHandle, SupplementalReceiveInfo) noexcept override {
    responses.push_back(values);
  }

  bool announced = false;
  bool regulating = false;
  bool granted = false;
  std::vector<ParameterHandleValueMap> responses;
};

/// An array of one element: its count, and then the element.
VariableLengthData present(const VariableLengthData& element) {
  const std::string bytes =
      std::string("\0\0\0\1", 4) + std::string(static_cast<const char*>(element.data()), element.size());
  return {bytes.data(), bytes.size()};
}

template <class Element>
auto decoded(const VariableLengthData& bytes) {
  Element element;
  element.decode(bytes);
  return std::decay_t<decltype(element.get())>(element.get());
}

void take_part(const std::vector<std::wstring>& words) {
  Host host;
  const auto rti = RTIambassadorFactory().createRTIambassador();
  const auto await = [&](const auto& ready) {
    while (!ready()) rti->evokeCallback(1);
  };
  rti->connect(host, HLA_EVOKED, words.at(0));
  rti->createFederationExecution(words.at(1), words.at(2), L"HLAinteger64Time");
  rti->joinFederationExecution(L"host", L"console", words[1]);
  const auto request = rti->getInteractionClassHandle(L"HLAinteractionRoot.Simweft.SwitchRequest");
  const auto response = rti->getInteractionClassHandle(L"HLAinteractionRoot.Simweft.SwitchResponse");
  const auto units = rti->getObjectClassHandle(words.at(3));
  rti->publishInteractionClass(request);
  rti->subscribeInteractionClass(response);
  rti->subscribeObjectClassAttributes(units, {rti->getAttributeHandle(units, L"level")});
  rti->enableTimeRegulation(HLAinteger64Interval(1));
  await([&] { return host.regulating; });
  std::wcout << "joined" << std::endl;

  await([&] { return host.announced; });
  std::size_t asked = 0;
  for (std::size_t i = 4; i + 2 < words.size(); i += 3) {
    const ParameterHandleValueMap values{
        {rti->getParameterHandle(request, L"request"),
         HLAinteger64BE(static_cast<Integer64>(++asked)).encode()},
        {rti->getParameterHandle(request, L"entity"), HLAunicodeString(words[i]).encode()},
        {rti->getParameterHandle(request, L"level"), present(HLAunicodeString(words[i + 1]).encode())}};
    const Integer64 time = std::stoll(words[i + 2]);
    if (time == 0) rti->sendInteraction(request, values, {});
    if (time != 0) rti->sendInteraction(request, values, {}, HLAinteger64Time(time));
  }
  rti->synchronizationPointAchieved(L"ReadyToRun");
  rti->timeAdvanceRequest(HLAinteger64Time(Integer64{1} << 60));
  await([&] { return host.responses.size() == asked; });
  for (ParameterHandleValueMap& values : host.responses) {
    const auto value = [&](const wchar_t* name) { return values[rti->getParameterHandle(response, name)]; };
    std::wcout << "response " << decoded<HLAinteger64BE>(value(L"request")) << ' '
               << (decoded<HLAboolean>(value(L"accepted")) ? "accepted" : "refused ")
               << decoded<HLAunicodeString>(value(L"reason")) << '\n';
  }
  rti->resignFederationExecution(NO_ACTION);
  rti->disconnect();
}

}  // namespace

int main(int count, char** arguments) {
  std::vector<std::wstring> words;
  for (const std::string& word : std::vector<std::string>(arguments + 1, arguments + count))
    words.emplace_back(word.begin(), word.end());
  try {
    take_part(words);
  } catch (const Exception& error) {
    std::wcerr << error.what() << '\n';
    return 1;
  }
}
