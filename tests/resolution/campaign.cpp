#include "campaign.hpp"

#include <fmt/format.h>

#include "simweft/core/json.hpp"

namespace simweft::test {
namespace {

struct Holding {
  std::string id;
  std::int64_t men = 0;
  std::int64_t stores = 0;
  double fuel = 0;
  double x = 0;
  SIMWEFT_FIELDS(id, men, stores, fuel, x)
};

struct Supply {
  std::string to;
  std::int64_t amount = 0;
  std::int64_t number = 0;
  SIMWEFT_FIELDS(to, amount, number)
};

struct HolderState {
  Random random;
  std::map<std::string, Holding> held;
  /// What it will send, and in how many microsteps.
  std::vector<Holding> reports;
  std::vector<resolution::SwitchRequest> requests;
  int wait = 0;
  Time tick;
  Tag next;
  SIMWEFT_FIELDS(random, held, reports, requests, wait, tick, next)
};

/// A model that is as awkward as its contract allows: it reports late and only now and then, and takes some
/// microsteps over its last word on a release.
class Holder final : public Simulator {
 public:
  Holder(const Campaign& campaign, Truth& truth, Random random)
      : campaign_(campaign), truth_(truth), state_{random} {}

  const Ports& ports() const override { return ports_; }
  Tag start() override { return {}; }

  void output(Tag, std::vector<Message>& outputs) override {
    if (state_.wait > 0) return;
    for (const Holding& report : std::exchange(state_.reports, {})) outputs.push_back({0, to_value(report)});
    for (const auto& request : std::exchange(state_.requests, {})) outputs.push_back({1, to_value(request)});
  }

  Tag transition(Tag tag, std::span<const Message> inputs) override {
    if (state_.wait > 0) --state_.wait;
    if (tag.time == state_.tick) tick(tag.time);
    // Backwards, because a model need not heed the order between its ports.
    for (auto input = inputs.rbegin(); input != inputs.rend(); ++input) {
      if (input->port == 0) take(from_value<Holding>(input->value), tag.time);
      if (input->port == 1) release(input->value.text());
      if (input->port == 2) receive(from_value<Supply>(input->value));
    }
    return state_.next = state_.reports.empty() && state_.requests.empty() ? Tag{state_.tick} : tag.after({});
  }

  std::optional<Value> save() override { return to_value(state_); }
  Tag restore(const Value& state) override {
    assign(state_, state);
    return state_.next;
  }

 private:
  void tick(Time now) {
    Random& random = state_.random;
    const bool busy = now < Campaign::busy;
    for (auto& [id, holding] : state_.held) {
      if (busy && random.chance(0.3)) {
        const auto lost =
            static_cast<std::int64_t>(random.below(holding.men / 4 + 2)) * (holding.men > 0 ? 1 : 0);
        const double burnt = holding.fuel * random.uniform(0, 0.1);
        holding.men -= lost;
        holding.fuel -= burnt;
        holding.x += random.uniform(-20, 20);
        truth_.losses[Campaign::unit(id)] += lost;
        truth_.fuel_burnt += burnt;
      }
      if (!busy || random.chance(0.3)) state_.reports.push_back(holding);
      if (busy && random.chance(0.01))
        state_.requests.push_back({id, fmt::format("l{}", random.below(campaign_.levels))});
    }
    state_.tick = busy ? now + 500ms * (1 + random.below(6)) : now + 60s;
  }

  void take(const Holding& holding, Time now) {
    const int taken = Campaign::unit(holding.id);
    for (const int leaf : campaign_.leaves(taken))
      EXPECT_EQ(++truth_.holders[leaf], 1) << "two models hold u" << leaf;

    // It has borne every loss of its parts, and no more than all the losses of its wholes.
    std::int64_t most = campaign_.units[taken].men;
    std::int64_t above = 0;
    for (const auto& [unit, lost] : truth_.losses) {
      if (campaign_.contains(taken, unit)) most -= lost;
      if (unit != taken && campaign_.contains(unit, taken)) above += lost;
    }
    EXPECT_LE(holding.men, most) << holding.id;
    EXPECT_GE(holding.men, std::max<std::int64_t>(most - above, 0)) << holding.id;
    truth_.takes.push_back(to_string(now) + to_json(to_value(holding)));
    state_.held[holding.id] = holding;
  }

  void release(const std::string& id) {
    ASSERT_TRUE(state_.held.contains(id)) << id;
    for (const int leaf : campaign_.leaves(Campaign::unit(id))) --truth_.holders[leaf];
    state_.reports.push_back(state_.held.extract(id).mapped());
    state_.wait = static_cast<int>(state_.random.below(3));
  }

  void receive(const Supply& supply) {
    ASSERT_TRUE(state_.held.contains(supply.to)) << supply.to << " is not here";
    const int aim = campaign_.deliveries[supply.number].target;
    const int reached = Campaign::unit(supply.to);
    EXPECT_TRUE(campaign_.contains(aim, reached) || campaign_.contains(reached, aim))
        << "u" << aim << " is not " << supply.to;
    state_.held[supply.to].stores += supply.amount;
    truth_.delivered[supply.number] += supply.amount;
  }

  const Campaign& campaign_;
  Truth& truth_;
  Ports ports_{{{"take", type_of<Holding>()}, {"release", {Kind::string}}, {"supply", type_of<Supply>()}},
               {{"units", type_of<Holding>()}, {"ask", type_of<resolution::SwitchRequest>()}}};
  HolderState state_;
};

}  // namespace

Campaign::Campaign(std::uint64_t seed)
    : random(seed, 0), levels(2 + static_cast<int>(random.below(4))), table("id,parent,level,men,fuel,x\n") {
  for (auto roots = 1 + random.below(2); roots > 0; --roots) grow(-1, 0);
  write_scenario();
  for (int i = 0; i < 25; ++i) {
    resolution::SwitchRequest order{random.chance(0.05) ? "nobody" : id(any_unit())};
    if (random.chance(0.8)) order.level = fmt::format("l{}", random.below(levels + 1));
    if (random.chance(0.4)) order.period = 1s * random.below(4);
    orders.emplace_back(moment(), to_value(order));
    deliveries.push_back({moment(), any_unit(), 1 + static_cast<std::int64_t>(random.below(50))});
  }
}

/// Some wholes are wide, some parts skip a level, and some leaves are not at the finest.
int Campaign::grow(int parent, int level) {
  const int unit = static_cast<int>(units.size());
  units.push_back({parent, level});
  const bool leaf = level == levels - 1 || (parent >= 0 && (random.chance(0.1) || units.size() > 50));
  table += fmt::format("{},{},l{},", id(unit), parent < 0 ? "" : id(parent), level);
  if (leaf) {
    units[unit].men = static_cast<std::int64_t>(random.below(40));
    units[unit].fuel = random.uniform(0, 100);
    table += fmt::format("{},{},{}\n", units[unit].men, units[unit].fuel, random.uniform(0, 100));
    return unit;
  }
  table += ",,\n";
  for (auto parts = random.chance(0.05) ? 20 : 1 + random.below(4); parts > 0; --parts) {
    const int part = grow(unit, std::min(levels - 1, level + (random.chance(0.1) ? 2 : 1)));
    units[unit].parts.push_back(part);
    units[unit].men += units[part].men;
    units[unit].fuel += units[part].fuel;
  }
  return unit;
}

void Campaign::write_scenario() {
  std::vector<std::string> names;
  std::map<std::uint64_t, std::vector<std::string>> owners;
  for (int level = 0; level < levels; ++level) {
    names.push_back(fmt::format("'l{}'", level));
    if (random.chance(0.25) && !(level == levels - 1 && owners.empty())) continue;
    owners[random.below(owners.size() + 1)].push_back(names.back());
    owned_levels_.push_back(level);
  }
  scenario = fmt::format(
      R"toml(
    [objects.Unit]
    men = {{ type = "int", aggregate = "sum" }}
    stores = {{ type = "int", aggregate = "sum", default = 0 }}
    fuel = {{ type = "float", aggregate = "sum" }}
    x = {{ type = "float", aggregate = "mean", weight = "men" }}
    {}
    [interactions.Supply]
    to = "entity"
    amount = {{ type = "int", split = "men" }}
    number = "int"
    [entities]
    class = "Unit"
    file = "units.csv"
    levels = [{}]
    level = "l{}"
    position = ["x"]
    delay = "{} ms"
    [simulators.depot.publish.out]
    class = "Supply"
  )toml",
      random.chance(0.3) ? "depth = { type = 'float', aggregate = 'max(x) - min(x)' }" : "",
      fmt::join(names, ", "), owned_levels_[random.below(owned_levels_.size())], 500 * random.below(4));
  for (const auto& [number, owned] : owners) {
    steps.push_back(1s * random.below(3));
    scenario += fmt::format(R"(
      [simulators.owner{}]
      owns = {{ levels = [{}], take = "take", release = "release" }}
      publish = {{ units.class = "Unit", ask.class = "Switch" }}
      subscribe.supply.class = "Supply"
    )",
                            number, fmt::join(owned, ", "));
  }
  for (int i = 0; i < 4; ++i) write_switch();
}

void Campaign::write_switch() {
  scenario += fmt::format("[[switches]]\nentities = '{}'\neach = 'l{}'\nlevel = 'l{}'\n", id(any_unit()),
                          random.below(levels), owned_levels_[random.below(owned_levels_.size())]);
  const std::uint64_t kind = random.below(3);
  scenario += kind == 0 ? fmt::format("at = '{}'\n", to_string(moment()))
              : kind == 1
                  ? fmt::format("when = 'x < 45'\nrelease = 'x > 50'\ndwell = '{} s'\n", random.below(3))
                  : fmt::format("near = {{ entities = '{}', within = 10, chain = {} }}\n", id(any_unit()),
                                random.chance(0.5));
}

std::unique_ptr<Simulator> Campaign::owner(int number, Truth& truth) const {
  return std::make_unique<Holder>(*this, truth, random.derive(number));
}

std::unique_ptr<Rig> Campaign::rig(Truth& truth, bool watched) const {
  std::string text = scenario;
  if (watched) text += "[simulators.follower.subscribe.in]\nclass = 'Unit'\n";
  for (int level = 0; watched && level < levels; ++level) {
    text += fmt::format(
        "[simulators.watcher{0}.subscribe.in]\nclass = 'Unit'\nlevel = 'l{0}'\nperiod = '{1} s'\n", level,
        level % 2 * 5);
  }
  auto made = std::make_unique<Rig>(text, table);
  for (std::size_t i = 0; i < steps.size(); ++i)
    made->add(fmt::format("owner{}", i), owner(static_cast<int>(i), truth), steps[i]);
  std::vector<std::pair<Time, Value>> supplies;
  supplies.reserve(deliveries.size());
  for (const Delivery& delivery : deliveries) {
    supplies.emplace_back(delivery.time,
                          to_value(Supply{id(delivery.target), delivery.amount, std::ssize(supplies)}));
  }
  made->add_script("depot", supplies);
  made->add_script("host", orders);
  if (watched) made->add_script("follower");
  for (int level = 0; watched && level < levels; ++level) made->add_script(fmt::format("watcher{}", level));
  return made;
}

bool Campaign::contains(int whole, int part) const {
  return part == whole || (part >= 0 && contains(whole, units[part].parent));
}

std::vector<int> Campaign::leaves(int whole) const {
  if (units[whole].parts.empty()) return {whole};
  std::vector<int> found;
  for (const int part : units[whole].parts) std::ranges::copy(leaves(part), std::back_inserter(found));
  return found;
}

}  // namespace simweft::test
