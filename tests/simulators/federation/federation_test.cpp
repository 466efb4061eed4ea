#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "rig.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/core/json.hpp"
#include "simweft/resolution/entities.hpp"
#include "support/errors.hpp"

namespace simweft::test {
namespace {

using enum hla::Event::What;
using std::numbers::pi;

constexpr double equator = 6378137;
const std::string managed = R"("time": {"delay": "1 s"}, "origin": {"latitude": 0, "longitude": 0}, )";
const std::string receives =
    R"("receive": {"cars": {"class": "GroundVehicle", "attributes": ["Spatial", "DamageState"], "period": "5 s"}})";
const std::string sends =
    R"("send": {"cars": {"class": "GroundVehicle", "attributes": ["Spatial", "Marking"]}, "shots": {"class": "WeaponFire"}})";

class Federation : public FederationRig {
 protected:
  /// Level and heading north at latitude and longitude 0, where geocentric x is up, y east and z north.
  static std::string fix(const std::string& model, const std::array<double, 3>& velocity,
                         const std::array<double, 3>& acceleration = {}, double yaw_rate = 0) {
    return bytes("SpatialVariantStruct",
                 fmt::format(R"({{"{}": {{"WorldLocation": {{"X": {}, "Y": 0, "Z": 0}}, "IsFrozen": false,
        "Orientation": {{"Psi": 0, "Theta": {}, "Phi": 0}},
        "VelocityVector": {{"XVelocity": {}, "YVelocity": {}, "ZVelocity": {}}},
        "AccelerationVector": {{"XAcceleration": {}, "YAcceleration": {}, "ZAcceleration": {}}},
        "AngularVelocity": {{"XAngularVelocity": 0, "YAngularVelocity": 0, "ZAngularVelocity": {}}}}}}})",
                             model, equator, -pi / 2, velocity[0], velocity[1], velocity[2], acceleration[0],
                             acceleration[1], acceleration[2], yaw_rate));
  }

  static Stimulus input(Time time, const std::string& port, const std::string& json) {
    return {time, port, parse_json(json)};
  }
  static double spatial(const Sent& sent, const char* field) {
    return sent.value.at("Spatial").at(field).number();
  }
};

TEST_F(Federation, ReckonsEveryModelForward) {
  struct Case {
    std::string model;
    double east;
    double north;
    double heading;
  };
  // A quarter turn to the right in 4 s, at 10 m/s and gaining 1 m/s each second where the model has that.
  const double rate = pi / 8;
  const double radius = 10 / rate;
  const std::vector<Case> cases{
      {"DRM_FPB", 0, 40, 0},
      {"DRM_FPW", 0, 40, 0},
      {"DRM_FVB", 0, 48, 0},
      {"DRM_FVW", 0, 48, 0},
      {"DRM_RPB", radius, radius, 90},
      {"DRM_RPW", 0, 40, 90},
      {"DRM_RVB", radius + 1 / (rate * rate), radius + (pi / 2 - 1) / (rate * rate), 90},
      {"DRM_RVW", 0, 48, 90}};
  for (const Case& each : cases) {
    script(discovered, each.model, "GroundVehicle");
    script(reflected, each.model, "", 1.0,
           {{"Spatial", each.model.ends_with('B') ? fix(each.model, {10, 0, 0}, {1, 0, 0}, rate)
                                                  : fix(each.model, {0, 0, 10}, {0, 0, 1}, rate)}});
  }
  script(discovered, "Static", "GroundVehicle");
  script(reflected, "Static", "", 1.0, {{"Spatial", fix("Static", {})}});
  const std::vector<Sent> sent = run(managed + receives, 5s);
  ASSERT_EQ(sent.size(), 9 + cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Sent& later = sent[9 + i];
    SCOPED_TRACE(cases[i].model);
    EXPECT_EQ(later.time, 5s);
    EXPECT_NEAR(spatial(later, "east"), cases[i].east, 1e-3);
    EXPECT_NEAR(spatial(later, "north"), cases[i].north, 1e-3);
    EXPECT_NEAR(std::remainder(spatial(later, "heading") - cases[i].heading, 360), 0, 1e-2);
    EXPECT_NEAR(spatial(later, "roll"), 0, 1e-2);
  }
  EXPECT_EQ(calls_of("request").size(), 9);
}

TEST_F(Federation, KeepsWholeTimeFromWhereItJoined) {
  joined_at = std::int64_t{5998};
  for (const char* id : {"b", "a"}) {
    script(discovered, id, "GroundVehicle");
    script(reflected, id, "", std::int64_t{6123},
           {{"DamageState", bytes("DamageStatusEnum32", R"("Destroyed")")}});
  }
  script(removed, "a", "", std::int64_t{6200});
  script(point_announced, "Unheard of", "");
  const auto sent =
      run(R"("time": {"type": "int64", "unit": "10 ms", "delay": "30 ms"}, )" + receives + ", " + sends, 2s,
          {input(1001ms, "shots", R"({"QuantityFired": 2})")});
  ASSERT_EQ(sent.size(), 3);
  EXPECT_EQ(sent[0].time, 1230ms);
  EXPECT_EQ(to_json(sent[0].value),
            R"({"id":"a","removed":false,"timestamp":null,"Spatial":null,"DamageState":"Destroyed"})");
  EXPECT_EQ(sent[2].time, 2s);
  EXPECT_EQ(sent[2].value.at("removed"), Value(true));
  const Call shot = calls_of("send").at(0);
  EXPECT_EQ(shot.payload.time, hla::LogicalTime(std::int64_t{6104}));
  EXPECT_EQ(shot.data, (Data{{"QuantityFired", {0, 2}}}));
  EXPECT_EQ(calls_of("achieve").size(), 1);
  EXPECT_EQ(calls.back().verb, "resign");
}

TEST_F(Federation, FloatTimestampsNeverBreakTheLookahead) {
  std::vector<Stimulus> inputs;
  inputs.reserve(300);
  for (int i = 0; i < 300; ++i) inputs.push_back({Duration(50ms) * i, "shots", Value::record({}), 0});
  script(values_wanted, "car", "", 0.3, {{"Marking", ""}});
  inputs.insert(inputs.begin(), input(0s, "cars", R"({"id": "car", "Marking": "a name that is too long"})"));
  run(R"("time": {"unit": "min", "delay": "0.1 s"}, )" + sends, 20s, inputs);
  EXPECT_EQ(calls_of("send").size(), 300);
  EXPECT_EQ(calls_of("update").at(1).data, (Data{{"Marking", "\1a name that"}}));
}

TEST_F(Federation, SendsAPositionOnlyWhenDeadReckoningStrays) {
  const auto at = [](double east, double speed) {
    return fmt::format(
        R"({{"id": "car", "Spatial": {{"east": {}, "north": 0, "heading": 90, "velocity_east": {}}}}})", east,
        speed);
  };
  run(managed + sends, 10s,
      {input(0s, "cars", at(0, 1.5)), input(1s, "cars", at(1.5, 1.5)), input(2s, "cars", at(3.2, 1.5)),
       input(4s, "cars", at(6, 0))});
  const std::vector<Call> updates = calls_of("update");
  ASSERT_EQ(updates.size(), 2);
  const Field moving = value("SpatialVariantStruct", updates[0].data.at("Spatial")).alternative();
  EXPECT_EQ(moving.name, "DRM_FPW");
  EXPECT_NEAR(moving.value.at("VelocityVector").at("YVelocity").number(), 1.5, 1e-6);
  // Its nose points along geocentric y, and its belly against x.
  EXPECT_NEAR(moving.value.at("Orientation").at("Psi").number(), pi / 2, 1e-6);
  EXPECT_NEAR(moving.value.at("Orientation").at("Phi").number(), -pi / 2, 1e-6);
  // It stopped at 4 s, and the others have it a metre further on by 5 s.
  EXPECT_EQ(updates[1].payload.time, hla::LogicalTime(6.0));
  EXPECT_EQ(updates[1].payload.tag, std::string("005B05B0\0", 9));
  const Field stopped = value("SpatialVariantStruct", updates[1].data.at("Spatial")).alternative();
  EXPECT_EQ(stopped.name, "Static");
  EXPECT_NEAR(stopped.value.at("WorldLocation").at("Y").number(), 6, 1e-6);
}

TEST_F(Federation, AnswersARequestWithWhatItKnowsOfTheAttributesAskedFor) {
  script(values_wanted, "car", "", 2.0, {{"Marking", ""}});
  script(values_wanted, "car", "", 3.0, {{"Spatial", ""}, {"DamageState", ""}});
  script(values_wanted, "bare", "", 3.0, {{"Marking", ""}, {"Spatial", ""}});
  script(values_wanted, "another's", "", 3.0, {{"Marking", ""}});
  script(values_wanted, "car", "", 5.0, {{"Marking", ""}});
  run(managed + sends, 6s,
      {input(0s, "cars",
             R"({"id": "car", "Marking": "old", "Spatial": {"east": 0, "north": 0, "velocity_east": 2}})"),
       input(1s, "cars", R"({"id": "car", "Marking": "new"})"), input(1s, "cars", R"({"id": "bare"})"),
       input(4s, "cars", R"({"id": "car", "removed": true})")});
  std::vector<Call> updates = calls_of("update");
  std::erase_if(updates, [](const Call& call) { return call.payload.time <= hla::LogicalTime(2.0); });
  ASSERT_EQ(updates.size(), 2);
  EXPECT_EQ(updates[0].data, (Data{{"Marking", std::string("\1new\0\0\0\0\0\0\0\0", 12)}}));
  ASSERT_EQ(updates[1].data.size(), 1);
  // The request came in the advance from 2.5 s, and the place is reckoned forward to then.
  const Field place = value("SpatialVariantStruct", updates[1].data.at("Spatial")).alternative();
  EXPECT_NEAR(place.value.at("WorldLocation").at("Y").number(), 5, 1e-6);
  EXPECT_GE(updates[1].payload.time, hla::LogicalTime(3.5));
}

TEST_F(Federation, NamesThatAreTakenOrUsedGetANumber) {
  taken_names = {"car"};
  run(managed + sends, 4s,
      {input(0s, "cars", R"({"id": "car"})"), input(0s, "shots", R"({"FiringObjectIdentifier": "car"})"),
       input(1s, "cars", R"({"id": "car", "removed": true})"), input(1s, "cars", R"({"id": "car"})")});
  EXPECT_EQ(calls_of("register").at(0).subject, "car~2");
  EXPECT_EQ(calls_of("send").at(0).data.at("FiringObjectIdentifier"), std::string("car~2\0", 6));
  EXPECT_EQ(calls_of("register").at(1).subject, "car~3");
  EXPECT_EQ(calls_of("delete").size(), 2);
}

TEST_F(Federation, ReceiveOrderDropsOvertakenPositionsAndReplays) {
  script(discovered, "car", "GroundVehicle");
  script(reflected, "car", "", {}, {{"Spatial", fix("DRM_FPW", {0, 0, 10})}}, "00000100");
  script(reflected, "car", "", {}, {{"Spatial", fix("DRM_FPW", {0, 0, 99})}}, "FFFFFF00");
  const std::vector<Sent> live = run(R"("speed": 1e6, "interval": "1 s", )" + receives, 20s);
  ASSERT_EQ(live.size(), 6);
  EXPECT_NEAR(spatial(live.back(), "velocity_north"), 10, 1e-3);

  const std::string path = scratch_.path() + "/range.journal";
  const std::string replay = R"("replay": )" + to_json(path);
  const std::string replaying = replay + ", " + receives;
  calls.clear();
  const std::vector<Sent> replayed = run(replaying, 20s);
  EXPECT_TRUE(calls.empty());
  ASSERT_EQ(replayed.size(), live.size());
  for (std::size_t i = 0; i < live.size(); ++i)
    EXPECT_EQ(std::tie(replayed[i].time, replayed[i].value), std::tie(live[i].time, live[i].value));
  const auto blueprint = read(replaying);
  check_conformance([&] { return blueprint->create(setup(20s)); }, {}, 20s);
  EXPECT_ERROR(read(replay), "other outputs");

  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 100);
  Problems problems;
  read(replaying)->check_use(setup(20s), {true}, problems);
  EXPECT_ERROR(problems.throw_if_any(), "the journal ends before 20 s", R"(--until "14 s")");
  run(R"("speed": 1e6, )" + receives, 1s);
  EXPECT_TRUE(std::filesystem::exists(scratch_.path() + "/range-2.journal"));
}

TEST_F(Federation, AnEnumeratorThatTheFomLacksLeavesTheLastValue) {
  script(discovered, "car", "GroundVehicle");
  script(reflected, "car", "", 1.0, {{"DamageState", std::string("\0\0\0\3", 4)}});
  script(reflected, "car", "", 2.0, {{"DamageState", "none"}, {"Spatial", fix("DRM_FPW", {0, 0, 10})}});
  const std::vector<Sent> sent = run(managed + receives, 3s);
  ASSERT_EQ(sent.size(), 2);
  EXPECT_EQ(sent[1].value.at("DamageState").text(), "Destroyed");
  EXPECT_NEAR(spatial(sent[1], "velocity_north"), 10, 1e-3);
}

TEST_F(Federation, Conforms) {
  script(discovered, "car", "GroundVehicle");
  script(reflected, "car", "", 1.25, {{"Spatial", fix("DRM_FPW", {0, 0, 10})}});
  const auto blueprint = read(managed + receives + ", " + sends);
  check_conformance([&] { return blueprint->create(setup(6s)); }, {input(2s, "cars", R"({"id": "own"})")}, 6s,
                    Saves::no);
}

TEST_F(Federation, AnswersNetnRequests) {
  const std::string unit = "00000000-0000-0000-0000-00000000000a";
  const auto request = [&](const char* kind, double time, const char* federate) {
    script(received, "", kind, time,
           {{"EventId", std::string(16, static_cast<char>(time))},
            {"Federate", bytes("FederateName", to_json(federate))},
            {"AggregateUnit", std::string(15, '\0') + '\x0a'}});
  };
  request("Disaggregate", 1, "Simweft");
  request("Disaggregate", 2, "Another");
  request("Divide", 4, "Simweft");
  request("QuerySupportedCapabilities", 5, "Simweft");
  request("Aggregate", 6, "Simweft");
  const auto view = [](const std::string& id, const std::string& parent, const char* level, bool gone) {
    return fmt::format(R"({{"id": "{}", "parent": "{}", "level": "{}", "removed": {}}})", id, parent, level,
                       gone);
  };
  const auto answer = [](const char* digits, resolution::Verdict verdict) {
    return to_value(resolution::SwitchRecord{
        .verdict = verdict, .by = fmt::format("NETN-MRM {0}{0}-{0}-{0}-{0}-{0}{0}{0}", digits)});
  };
  const auto sent = run(
      managed +
          R"("send": {"units": {"class": "NETN_Aggregate", "attributes": ["Spatial"]}}, "mrm": {"units": "units", "levels": ["company", "platoon"]})",
      8s,
      {input(0s, "units", view(unit, "", "company", false)),
       {1s, "mrm", answer("0101", resolution::Verdict::done)},
       input(3s, "units", view(unit, "", "company", true)),
       input(3s, "units", view("part", unit, "platoon", false)),
       {6s, "mrm", answer("0606", resolution::Verdict::refused)},
       input(7s, "units", view("part", unit, "platoon", true))});
  ASSERT_EQ(sent.size(), 2);
  EXPECT_EQ(std::tie(sent[0].value.at("entity"), sent[0].value.at("level")),
            std::tuple(Value(unit), Value("platoon")));
  EXPECT_EQ(sent[1].value.at("level"), Value("company"));

  std::string replies;
  for (const Call& call : calls_of("send")) {
    replies += fmt::format("{} {} {}; ", call.subject, int{call.data.at("EventId")[0]},
                           call.data.contains("Status") ? int{call.data.at("Status")[3]} : 0);
  }
  EXPECT_EQ(replies, "Response 1 1; Response 4 0; CapabilitiesSupported 5 0; Response 6 0; ");
  const std::vector<Call> updates = calls_of("update");
  EXPECT_EQ(value("ActiveStatusEnum8", updates.at(1).data.at("Status")).text(), "Inactive");
  EXPECT_EQ(updates[1].data.at("SubunitList").substr(4), updates.at(2).data.at("UniqueId"));
  EXPECT_EQ(updates[2].data.at("ParentUnit"), updates[0].data.at("UniqueId"));
  // The whole goes with its last part.
  EXPECT_EQ(calls_of("delete").at(1).payload.time, hla::LogicalTime(8.0));
}

TEST_F(Federation, FaultsAreNamed) {
  EXPECT_ERROR(read(R"("receive": {"a": {"class": "GroundVehicel"}})"), "did you mean `GroundVehicle`");
  EXPECT_ERROR(read(R"("send": {"a": {"class": "Aircraft", "attributes": ["Spacial"]}})"),
               "did you mean `Spatial`");
  EXPECT_ERROR(read(R"("time": {"type": "int64", "unit": "s", "delay": "1 s"}, "speed": 2)"),
               "two or more whole steps of 1 s", "`speed` is for runs against");
  EXPECT_ERROR(read(sends + R"(, "mrm": {"units": "cars", "levels": ["a"]})"), "NETN_Aggregate");
  EXPECT_ERROR(run(managed + sends, 1s, {input(0s, "cars", R"({"id": "car", "Spatial": {"east": 1}})")}),
               R"("car")", "a place needs");
  script(discovered, "car", "GroundVehicle");
  script(reflected, "car", "", 1.0, {{"DamageState", "ab"}});
  EXPECT_ERROR(run(managed + receives, 2s), R"("car")", "GroundVehicle.DamageState", "too few");
}

}  // namespace
}  // namespace simweft::test
