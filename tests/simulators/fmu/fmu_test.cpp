#include "simweft/simulators/fmu.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simweft/bus/monitor.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"
#include "support/settings.hpp"

namespace simweft::test {
namespace {

class Fmu : public ::testing::Test {
 protected:
  /// `keys` are more keys for the simulator, as JSON with a comma before each.
  void read(int version, const std::string& keys) {
    const Setting table = settings(
        fmt::format(R"({{"file": "{}/sample{}.fmu", "step": "0.4 s" {}}})", SAMPLE_FMUS, version, keys));
    Problems problems;
    Section section(table, problems);
    InputFiles files(".");
    blueprint_ = read_fmu(section, files);
    section.finish();
    problems.throw_if_any();
  }

  std::unique_ptr<Simulator> create() { return blueprint_->create({"ball", {}, never, {}, monitor_}); }

 private:
  Monitor monitor_;
  std::unique_ptr<Blueprint> blueprint_;
};

TEST_F(Fmu, ConformsInEveryMode) {
  for (const int version : {2, 3}) {
    for (const char* keys : {"", R"(, "isolate": true)", R"(, "interface": "model-exchange")"}) {
      SCOPED_TRACE(fmt::format("FMI {}{}", version, keys));
      read(version, keys + std::string(R"(, "expose": ["Boolean"])"));
      check_conformance([&] { return create(); },
                        {{0s, "lift", 1}, {800ms, "Boolean_in", true}, {800ms, "lift", 2}}, 2s);
    }
  }
}

TEST_F(Fmu, EveryTypeComesBackAsItWentIn) {
  const std::vector<Field> values{{"Boolean", true},
                                  {"Float32", -0.375},
                                  {"Int8", -128},
                                  {"UInt8", 255},
                                  {"Int16", -32768},
                                  {"UInt16", 65535},
                                  {"Int32", INT32_MIN},
                                  {"UInt32", UINT32_MAX},
                                  {"Int64", INT64_MIN},
                                  {"UInt64", UINT64_MAX},
                                  {"String", "größe\n\\n"},
                                  {"Binary", Value::bytes({"\0\n\xff", 3})},
                                  {"matrix", parse_json("[[1.0, 2.0], [3.0, 4.0]]")}};
  std::vector<Value> names;
  names.reserve(values.size());
  for (const Field& field : values) names.emplace_back(field.name);
  for (const bool isolate : {false, true}) {
    read(3, fmt::format(R"(, "params": {{"rows": 2}}, "isolate": {}, "expose": {})", isolate,
                        to_json(Value::list(names))));
    const auto fmu = create();
    const auto position = [](const std::vector<Port>& ports, const std::string& name) {
      return static_cast<std::uint32_t>(std::ranges::find(ports, name, &Port::name) - ports.begin());
    };
    std::vector<Message> messages;
    fmu->output(fmu->start(), messages);
    messages.clear();
    for (const auto& [name, value] : values)
      messages.push_back({position(fmu->ports().inputs, name + "_in"), value});
    const Tag next = fmu->transition({}, messages);
    messages.clear();
    fmu->output(next, messages);
    for (const auto& [name, value] : values) {
      EXPECT_TRUE(messages.at(position(fmu->ports().outputs, name)).value == value) << name;
    }
  }
}

TEST_F(Fmu, AnInputIsNeverCutToFit) {
  read(3, "");
  const auto refusal = [&](std::uint32_t port, const Value& value) {
    const auto fmu = create();
    std::vector<Message> outputs;
    fmu->output(fmu->start(), outputs);
    fmu->transition({}, std::vector<Message>{{port, value}});
  };
  EXPECT_ERROR(refusal(4, 128), "128 does not fit `Int8_in`");
  EXPECT_ERROR(refusal(3, 1e300), "Float32");
  EXPECT_ERROR(refusal(1, parse_json("[[1.0]]")), "a list of 2");
}

}  // namespace
}  // namespace simweft::test
