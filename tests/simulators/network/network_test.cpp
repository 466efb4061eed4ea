#include "simweft/simulators/network.hpp"

#include <fmt/format.h>

#include <map>

#include "simweft/bus/monitor.hpp"
#include "simweft/network/component.hpp"
#include "simweft/network/dynamic.hpp"
#include "support/conformance.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/settings.hpp"

namespace simweft::network {
namespace {

/// Uses every part of the protocols, at random.
struct Trader {
  double greed = 1;
  SIMWEFT_FIELDS(greed)

  struct Account {
    double weight = 1;
    SIMWEFT_FIELDS(weight)
  };
  struct State {
    Quantity<"kg"> stock = 10;
    std::vector<double> heard;
    SIMWEFT_FIELDS(stock, heard)
  };
  struct Kinds {
    Links<double, Account> trade;
    SIMWEFT_FIELDS(trade)
  };
  struct In {
    Input<double, "kg"> gift;
    SIMWEFT_FIELDS(gift)
  };
  struct Out {
    Output<double, "kg"> sold;
    SIMWEFT_FIELDS(sold)
  };

  void init(State& /*state*/, Self<Trader>& self) const {
    self.wake_after(seconds(0.5 * static_cast<double>(self.random().below(4))));
  }
  void wake(State& state, Self<Trader>& self) const {
    if (self.random().chance(0.3)) self.clone();
    if (self.random().chance(0.2)) self.remove();
    self.move_to({self.random().uniform(), 0});
    init(state, self);
  }
  void step(State& state, Self<Trader>& self) const {
    for (const auto& partner : self.links.trade) {
      partner.edit().weight += partner.there().weight * greed / 4;
      partner.send(state.stock * partner.here().weight);
    }
    self.out.sold.send(state.stock);
  }
  void receive(State& state, Self<Trader>& self) const {
    for (const auto& offer : self.links.trade.received()) state.heard.push_back(offer.value);
  }
  void input(State& state, const In& inputs, Self<Trader>& self) const {
    state.stock += inputs.gift.front();
    self.out.sold.send(0);
  }
};

/// Passes on what it receives, along each kind of link.
struct Relay {
  bool source = false;
  SIMWEFT_FIELDS(source)

  struct End {
    double weight = 1;
    SIMWEFT_FIELDS(weight)
  };
  struct State {
    Quantity<"kg"> held = 0;
    SIMWEFT_FIELDS(held)
  };
  struct Kinds {
    DirectedLinks<double, End> water;
    DirectedLinks<std::string> news;
    SIMWEFT_FIELDS(water, news)
  };
  struct Out {
    Output<std::string> got;
    SIMWEFT_FIELDS(got)
  };

  static void pour(double volume, State& state, Self<Relay>& self) {
    for (const auto& below : self.links.water)
      below.send(volume * below.here().weight / below.there().weight);
    if (self.links.water.empty()) state.held += volume;
  }
  void init(State& state, Self<Relay>& self) const {
    if (!source) return;
    pour(1, state, self);
    self.links.news.send("open");
  }
  void receive(State& state, Self<Relay>& self) const {
    for (const auto& [volume, from] : self.links.water.received()) {
      self.out.got.send(fmt::format("{} from {}", volume, from->id()));
      pour(volume, state, self);
    }
    for (const auto& news : self.links.news.received()) self.out.got.send(news.value);
  }
};

/// Tells how many are at each number of hops.
struct Airport {
  struct State {};
  struct Kinds {
    DirectedLinks<> flight;
    SIMWEFT_FIELDS(flight)
  };
  struct Out {
    Output<std::vector<std::string>> reached;
    SIMWEFT_FIELDS(reached)
  };

  void init(State& /*state*/, Self<Airport>& self) const {
    for (std::uint32_t hops = 1;; ++hops) {
      std::vector<std::string> ids;
      for (const Peer other : self.links.flight.paths().at_hops(hops)) ids.push_back(other.id());
      if (ids.empty()) return;
      self.out.reached.send(ids);
    }
  }
};

/// Sends its count of messages and inputs to its neighbours at each step.
std::shared_ptr<ComponentType> dynamic_counter() {
  const Type counted{Kind::record, {}, {{"count", {Kind::integer}}}};
  const Value zero = Value::record({{"count", 0}});
  auto type =
      std::make_shared<ComponentType>(dynamic_type({{Kind::record}, Value::record({})}, {counted, zero}));
  type->kinds.push_back({"talk", {}, stored_values({Kind::integer}), stored_values(counted, zero)});
  type->inputs.push_back({.name = "add", .type = {Kind::integer}});
  type->outputs.push_back({.name = "total", .type = {Kind::integer}});
  const auto add = [](DynamicSelf& self, const Value& more) {
    self.set(Value::record({{"count", self.state().at("count").integer() + more.integer()}}));
  };
  type->input = dynamic_hook([add](DynamicSelf& self) { add(self, self.input()); });
  type->receive = dynamic_hook([add](DynamicSelf& self) {
    for (const auto& arrival : self.links(0).received()) add(self, arrival.value);
  });
  type->step = dynamic_hook([](DynamicSelf& self) {
    self.send(0, self.state().at("count"));
    for (const DynamicNeighbour& other : self.links(0).outgoing()) {
      other.send(other.value("count").integer() + other.there().at("count").integer());
      other.edit(self.state());
    }
  });
  return type;
}

struct NetworkRun {
  explicit NetworkRun(const std::string& keys) {
    add_component<Trader>(registry, "Trader");
    add_component<Relay>(registry, "Relay");
    add_component<Airport>(registry, "Airport");
    registry.add("Counter", "", dynamic_counter());
    const Setting table = test::settings("{" + keys + "}");
    Problems problems;
    Section section(table, problems);
    InputFiles files(".");
    blueprint = read_network(section, files, registry);
    section.finish();
    problems.throw_if_any();
  }

  std::unique_ptr<Simulator> create() const { return blueprint->create(setup); }

  /// What leaves by a port. Each of `inputs` arrives on the first input port at time 0.
  std::vector<std::pair<Time, Value>> messages(std::string_view port, Time until,
                                               const std::vector<Value>& inputs = {}) const {
    const std::unique_ptr<Simulator> simulator = create();
    std::vector<Message> given;
    given.reserve(inputs.size());
    for (const Value& value : inputs) given.push_back({0, value});
    std::vector<std::pair<Time, Value>> list;
    for (Tag tag = simulator->start(); tag.time <= until;
         tag = simulator->transition(tag, std::exchange(given, {}))) {
      std::vector<Message> outputs;
      simulator->output(tag, outputs);
      for (const Message& message : outputs) {
        if (simulator->ports().outputs[message.port].name == port) list.emplace_back(tag.time, message.value);
      }
    }
    return list;
  }

  std::string sent(std::string_view port, Time until, const std::vector<Value>& inputs = {}) const {
    std::string text;
    for (const auto& [time, value] : messages(port, until, inputs))
      text += to_string(time) + " " + to_json(value) + "\n";
    return text;
  }

  Registry registry;
  Monitor monitor;
  RunSetup setup{"net", Random(1, 0), {}, {}, monitor};
  std::unique_ptr<Blueprint> blueprint;
};

TEST(NetworkSimulator, Conforms) {
  for (const std::string history : {"true", R"("2 s")"}) {
    const NetworkRun run(R"("step": "1 s", "history": )" + history + R"(,
      "components": {"t": {"model": "Trader", "count": 5, "area": [1, 1]}},
      "connect": [{"kind": "trade", "nearest": 1, "when": ["start", "birth"], "delay": "1.5 s"},
                  {"kind": "trade", "random": 1, "every": "2 s", "params": {"weight": 2}}],
      "inputs": {"gift": {"to": "t.gift"}, "greed": {"to": "t.greed", "id": "t#1"}, "one": {"to": "t.stock", "by_id": true}},
      "outputs": {"sold": {"sum": "t.sold", "every": "2 s"}, "each": {"from": "t.sold", "by_id": true},
                  "stock": {"mean": "t.stock"}, "traders": {"components": "t"}, "deals": {"links": "trade"}})");
    test::check_conformance([&] { return run.create(); },
                            {{0s, "gift", 1},
                             {1200ms, "greed", 3},
                             {2s, "one", parse_json(R"({"id": "t#2", "value": 4})")},
                             {3s, "gift", 2, 1}},
                            4s);
  }
}

TEST(NetworkSimulator, RunsComponentsWhoseFieldsAreKnownOnlyAtRunTime) {
  const NetworkRun run(R"("step": "1 s", "components": {"c": {"model": "Counter", "count": 2}},
      "connect": [{"kind": "talk", "all": true}], "inputs": {"add": {"to": "c.add", "id": "c#0"}},
      "outputs": {"total": {"from": "c.total", "id": "c#0"}})");
  EXPECT_EQ(run.sent("total", 3s, {1}), "1 s 1\n2 s 2\n3 s 5\n");
  test::check_conformance([&] { return run.create(); }, {{0s, "add", 1}}, 3s);
}

TEST(NetworkSimulator, NewsOutrunsWaterAndLinksHaveTheirOwnDelaysAndEnds) {
  const NetworkRun run(
      R"("components": {"r": {"model": "Relay", "rows": [{"id": "dam", "source": true}, {"id": "canal"}, {"id": "paddy"}]}},
      "connect": [{"kind": "water", "delay": "20 min",
                   "rows": [{"from": "dam", "to": "canal", "from_weight": 3, "to_weight": 5},
                            {"from": "canal", "to": "paddy", "delay": "5 min"}, ["dam", "paddy"]]},
                  {"kind": "news", "rows": [["dam", "paddy"]]}],
      "outputs": {"got": {"from": "r.got", "id": "paddy"}, "held": {"sum": "r.held"}})");
  EXPECT_EQ(run.sent("got", 1h), "0 s \"open\"\n20 min \"1 from dam\"\n25 min \"0.6 from canal\"\n");
  EXPECT_EQ(run.sent("held", 1h), "0 s 0.0\n20 min 1.0\n25 min 1.6\n");
}

TEST(NetworkSimulator, AnAggregateWaitsForMatterOnLinksWithNoDelay) {
  const NetworkRun run(
      R"("step": "1 s", "components": {"dam": {"model": "Relay", "params": {"source": true}}, "r": {"model": "Relay", "count": 2}},
      "connect": [{"kind": "water", "rows": [["dam", "r#0"], ["r#0", "r#1"]]}],
      "outputs": {"held": {"sum": ["dam.held", "r.held"]}, "got": {"count": "r.got"}})");
  EXPECT_EQ(run.sent("held", 1s), "0 s 1.0\n1 s 1.0\n");
  EXPECT_EQ(run.sent("got", 1s), "0 s 2\n1 s 0\n");
}

TEST(NetworkSimulator, InputsReachAllOrOneById) {
  const auto run = [](const std::string& input) {
    return R"("step": "1 s", "components": {"c": {"model": "Counter", "count": 3}}, "outputs": {"sum": {"sum": "c.count"}},
              "inputs": {"in": {"to": "c.add")" +
           input + "}}";
  };
  EXPECT_EQ(NetworkRun(run("")).sent("sum", 1s, {2}), "0 s 0.0\n1 s 6.0\n");
  const NetworkRun by_id(run(R"(, "by_id": true)"));
  EXPECT_EQ(by_id.sent("sum", 1s, {parse_json(R"({"id": "c#2", "value": 2})")}), "0 s 0.0\n1 s 2.0\n");
  EXPECT_ERROR(by_id.sent("sum", 1s, {parse_json(R"({"id": "c#3", "value": 2})")}), "`in`", "\"c#3\"");
}

TEST(NetworkSimulator, AFaultNamesTheComponent) {
  const NetworkRun run(
      R"("components": {"dam": {"model": "Relay", "params": {"source": true}}, "port": {"model": "Airport"}},
      "connect": [{"kind": "water", "rows": [["dam", "port"]]}])");
  EXPECT_ERROR(run.sent("dropped", 1s), "net.dam", "\"port\" takes no messages");
}

TEST(NetworkSimulator, PathsOnRealFlightsMatchASearchOfOurOwn) {
  const auto folder = test::shared_data() / "flights";
  if (!exists(folder)) GTEST_SKIP() << "there is no " << folder;
  const NetworkRun run(
      fmt::format(R"("history": false, "outputs": {{"reached": {{"from": "a.reached", "by_id": true}}}},
      "components": {{"a": {{"model": "Airport", "file": "{0}/airports.csv", "id": "iata"}}}},
      "connect": [{{"kind": "flight", "file": "{0}/flights-airport.csv", "from": "origin", "to": "destination"}}])",
                  folder.string()));
  using Names = std::set<std::string>;
  std::map<std::string, std::vector<Names>> found;
  for (const auto& [time, message] : run.messages("reached", 0s)) {
    found[message.at("id").text()].push_back(from_value<Names>(message.at("value")));
  }
  EXPECT_EQ(found.at("SEA").front().size(), 56);

  std::map<std::string, Names> flights;
  std::ifstream file(folder / "flights-airport.csv");
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) flights[line.substr(0, 3)].insert(line.substr(4, 3));
  EXPECT_EQ(found.size(), flights.size());
  for (const auto& [origin, direct] : std::map(flights)) {
    std::vector<Names> rings;
    Names seen{origin};
    for (Names ring = direct; !ring.empty();) {
      seen.insert(ring.begin(), ring.end());
      for (const std::string& airport : rings.emplace_back(std::exchange(ring, {}))) {
        std::ranges::set_difference(flights[airport], seen, std::inserter(ring, ring.end()));
      }
    }
    EXPECT_EQ(found[origin], rings) << origin;
  }
}

}  // namespace
}  // namespace simweft::network
