#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simweft/bus/monitor.hpp"
#include "simweft/simulators/federation.hpp"
#include "support/conformance.hpp"
#include "support/paths.hpp"

namespace simweft::test {

/// Runs one simulator of the kind `federation` over RPR and NETN, against a script in place of an RTI.
class FederationRig : public ::testing::Test {
 public:
  /// Attributes or parameters by name, with their bytes.
  using Data = std::map<std::string, std::string>;

  /// A call that the simulator made: "register", "update", "delete", "send" or "request".
  struct Call {
    std::string verb;
    /// An instance's name, or the last part of a class's.
    std::string subject;
    hla::Payload payload;
    Data data;
  };

  struct Sent {
    Time time;
    std::string port;
    Value value;
  };

  /// The callback comes in the advance that reaches `time`, or at once for receive order.
  void script(hla::Event::What what, const std::string& object, const std::string& class_name,
              std::optional<hla::LogicalTime> time = {}, const Data& data = {}, const std::string& tag = {});
  /// One handle for each name, whatever it names.
  hla::Handle handle(const std::string& name);
  std::string name(hla::Handle handle) const { return names_.at(handle); }

  std::vector<Call> calls;
  std::vector<hla::Event> scripted;
  std::vector<std::string> taken_names;
  hla::LogicalTime joined_at = 0.0;

 protected:
  void SetUp() override;

  /// `keys` are JSON members besides `rti`, `federation`, `fom` and `record`. Throws the problems.
  std::unique_ptr<const Blueprint> read(const std::string& keys);
  RunSetup setup(Time until) { return {"range", {}, until, {}, monitor_}; }
  std::vector<Sent> run(const std::string& keys, Time until, const std::vector<Stimulus>& inputs = {});
  std::vector<Call> calls_of(const std::string& verb) const;

  /// Through the codec, which has tests of its own.
  static std::string bytes(const std::string& data_type, const std::string& json);
  static Value value(const std::string& data_type, const std::string& bytes);

  Scratch scratch_;
  Monitor monitor_;

 private:
  std::vector<std::string> names_;
};

}  // namespace simweft::test
