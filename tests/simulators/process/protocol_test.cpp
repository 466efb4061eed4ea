#include <filesystem>

#include "fixture.hpp"

namespace simweft::test {
namespace {

using Protocol = ProcessTest;

TEST_F(Protocol, RequestsAreSpeltAsDocumented) {
  auto town = create(*script(R"(
      ask; say '{"inputs":{"supply":{"type":"float","unit":"m3"}},"outputs":{"demand":{"type":"float"}},"next":0,"new":1}'
      ask; say '{"y":[["demand",3]],"next":9007199254740993}'
      ask; say '{"next":9007199254740993}'
      ask; say '{"next":null}'
      ask)",
                             R"(, "params": {"households": 4000, "area": "2 km2"})"));
  EXPECT_EQ(to_string(town->ports().inputs.at(0).type), "float (m3)");
  EXPECT_EQ(town->start(), Tag{});
  EXPECT_EQ(grant(*town).at(0).value, Value(3.0));
  const Tag late{Time::from_ns(9007199254740993), 0};
  EXPECT_EQ(give(*town, {}, 2.0), late);
  EXPECT_TRUE(grant(*town, late).empty());
  EXPECT_EQ(town->transition(late, {}), never_tag);
  town->finish();
  town.reset();

  ASSERT_EQ(log.size(), 5U);
  EXPECT_TRUE(mentions(log[0], {R"({"op":"init","protocol":1,"name":"town","seed":)",
                                R"("params":{"area":"2 km2","households":4000})"}));
  EXPECT_LT(parse_json(log[0]).at("seed").unsigned_integer(), 1U << 31);
  EXPECT_EQ(log[1], R"({"op":"grant","t":0})");
  EXPECT_EQ(log[2], R"({"op":"input","t":0,"x":[["supply",2.0]]})");
  EXPECT_EQ(log[3], R"({"op":"grant","t":9007199254740993})");
  EXPECT_EQ(log[4], R"({"op":"stop"})");
}

TEST_F(Protocol, OutputsFromAnInputLeaveAtTheNextMicrostepAndCauseNoGrant) {
  auto town = started(R"(hello
      ask; say '{"next":100}'
      ask; say '{"y":[["out",1]],"next":100}'
      ask; say '{"y":[["out",2]],"next":7}'
      ask; say '{"y":[["out",3]],"next":null}'; ask)");
  grant(*town);
  EXPECT_EQ(town->transition({}, {}), (Tag{100ns, 0}));
  EXPECT_EQ(give(*town, {5ns, 0}, 0.0), (Tag{5ns, 1}));
  EXPECT_EQ(grant(*town, {5ns, 1}).at(0).value, Value(1.0));
  EXPECT_EQ(town->transition({5ns, 1}, {}), (Tag{100ns, 0}));
  EXPECT_EQ(give(*town, {7ns, 3}, 0.0), (Tag{7ns, 4}));
  const std::vector<Message> both = grant(*town, {7ns, 4});
  ASSERT_EQ(both.size(), 2U);
  EXPECT_EQ(both[0].value, Value(2.0));
  EXPECT_EQ(both[1].value, Value(3.0));
}

TEST_F(Protocol, ATwoPhaseProgramGetsAnInputAfterEveryGrant) {
  auto town = started(R"(hello ',"two_phase":true'; ask; say '{}'; ask; say '{"next":5}'; ask)");
  grant(*town);
  EXPECT_EQ(town->transition({}, {}), (Tag{5ns, 0}));
  town.reset();
  EXPECT_EQ(log.at(1), R"({"op":"input","t":0,"x":[]})");
}

TEST_F(Protocol, PortsMayBeRecordsAndLists) {
  auto town = started(R"(ask
      say '{"next":0,"inputs":[],"outputs":{"units":{"type":"list","items":{"type":"record","fields":{"x":{"type":"float","unit":"m"},"side":{"type":"enum","names":["red","blue"]},"note":{"type":"string","optional":true}}}}}}'
      ask; say '{"next":null,"y":[["units",[{"side":"blue","x":1}]]]}'; ask)");
  EXPECT_EQ(to_string(town->ports().outputs.at(0).type),
            "list of {x: float (m), side: one of red, blue, note: optional string}");
  EXPECT_EQ(to_json(grant(*town).at(0).value), R"([{"x":1.0,"side":"blue","note":null}])");
}

TEST_F(Protocol, TakesWhatOtherLanguagesWrite) {
  auto town = started(R"(hello; ask; printf '\357\273\277{"y":null,"error":null,"next":1e+09}\r\n'; ask)");
  EXPECT_TRUE(grant(*town).empty());
  EXPECT_EQ(town->transition({}, {}), (Tag{1s, 0}));
}

TEST_F(Protocol, ABadReplyFailsWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hello world", "standard error"},
      {"[1]", "not a JSON object"},
      {"", "not a JSON object"},
      {R"({"y":[["out",NaN]],"next":1})", "finite"},
      {R"({"y":[["out",1e999]],"next":1})", "not valid JSON"},
      {R"({"y":[["out",null]],"next":1})", "null"},
      {R"({"y":[["out","3"]],"next":1})", "expected float"},
      {R"({"y":[["out",true]],"next":1})", "expected float"},
      {R"({"y":[["outt",1]],"next":1})", "did you mean `out`"},
      {R"({"y":{"out":1},"next":1})", "pairs"},
      {R"({"y":["out",1],"next":1})", "pairs"},
      {R"({"y":[]})", "`next` is missing"},
      {R"({"next":-1})", "in the past"},
      {R"({"next":1.5})", "whole number"},
      {R"({"next":1e17})", "whole number"},
      {R"({"next":"1"})", "whole number"},
      {R"({"next":9223372036854775808})", "greatest time"},
  };
  for (const auto& [line, cause] : cases) {
    auto town = started("hello; ask; say '" + line + "'; ask");
    EXPECT_ERROR(grant(*town), "`grant`", line, cause);
  }
}

TEST_F(Protocol, AnErrorReplyGivesTheCauseEvenIfTheProgramThenExits) {
  auto town = started(R"(hello; ask; say '{"error":"the well is dry"}'; exit 1)");
  EXPECT_EQ(error_of([&] { grant(*town); }), "the well is dry");
}

TEST_F(Protocol, ASecondReplyIsNotTakenForTheNextOne) {
  auto town = started(R"(hello; ask; printf '{"next":1}\n{"next":2}\n'; ask)");
  grant(*town);
  EXPECT_ERROR(grant(*town, {1ns, 0}), "after its reply");
}

TEST_F(Protocol, AnInputThatIsNotFiniteIsNeverSentAsNull) {
  EXPECT_ERROR(give(*started("hello; ask"), {}, HUGE_VAL), "`in` is not finite");
}

TEST_F(Protocol, ABadDeclarationIsAProblemWithTheCommand) {
  for (const auto& [ports, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"a":{"type":"flaot"}})", "did you mean `float`"},
           {R"({"a":{"type":"float","unit":"wombat"}})", "wombat"},
           {R"({"a":{"unit":"m"}})", "`type` must be"},
           {R"({"a":"int","a":"int"})", "twice"}}) {
    const auto blueprint = script(R"(ask; say '{"next":0,"inputs":)" + ports + "}'; ask");
    EXPECT_ERROR(create(*blueprint), "scenario.toml:1:1", "town", cause);
  }
}

TEST_F(Protocol, OnlyAProgramThatSaysSoIsAskedToSave) {
  auto plain = started("hello; ask");
  EXPECT_FALSE(plain->save());
  EXPECT_ERROR(plain->restore({}), "\"save\": true");
}

TEST_F(Protocol, ASeparateChannelLeavesStandardOutputToTheProgram) {
  auto town = create(*script(R"(echo banner; read -r line <"$SIMWEFT_REQUESTS"; echo "$GREETING"
      say '{"next":7}' >"$SIMWEFT_REPLIES"; read -r line <&3)",
                             R"(, "channel": "separate", "env": {"GREETING": 12})"));
  EXPECT_EQ(town->start(), (Tag{7ns, 0}));
  town->finish();
  town.reset();
  EXPECT_EQ(log, (std::vector<std::string>{"banner", "12"}));
}

TEST_F(Protocol, AProgramStartedForItsPortsGetsStop) {
  create(*script("hello; ask"));
  EXPECT_EQ(log, std::vector<std::string>{R"({"op":"stop"})"});
}

TEST_F(Protocol, TheCommandIsCheckedBeforeAnythingRuns) {
  const std::string plain = folder.write("town.py", "");
  EXPECT_ERROR(read(R"({"command": ["no-such-program"]})"), "scenario.toml:1:1", "on the PATH");
  EXPECT_ERROR(read(R"({"command": "python3 town.py"})"), "each word");
  EXPECT_ERROR(read(R"({"command": ["town.py"]})"), "./town.py");
  EXPECT_ERROR(read(R"({"command": ["./town.py"]})"), "not executable");
  EXPECT_ERROR(read(R"({"command": [], "timeout": "0 s", "channel": "seperate"})"), "empty", "above zero",
               "`separate`");
  EXPECT_ERROR(read("{}"), "`command` is missing");
  std::filesystem::permissions(plain, std::filesystem::perms::owner_all);
  EXPECT_ERROR(create(*read(R"({"command": ["./town.py"]})")), "scenario.toml:1:1", "#!");
}

TEST_F(Protocol, FilesInTheCommandAreNoted) {
  const std::string file = folder.write("town.py", "");
  read(R"({"command": ["sh", "town.py", "--size", 3]})");
  EXPECT_EQ(files.paths(), std::vector<std::string>{file});
}

}  // namespace
}  // namespace simweft::test
