#include <fmt/format.h>

#include <algorithm>

#include "reading.hpp"
#include "simweft/bus/monitor.hpp"
#include "simweft/network/network.hpp"
#include "simweft/simulators/network.hpp"

namespace simweft {
namespace {

/// The changes after which a history is thinned, unless `history` says otherwise.
constexpr std::size_t changes_in_full = 100'000;

class NetworkSimulator final : public Simulator {
 public:
  NetworkSimulator(const network::Plan& plan, const RunSetup& setup)
      : ports_(plan.ports()),
        network_(plan, setup.random, setup.name, setup.start),
        name_(setup.name),
        monitor_(setup.monitor) {}

  const Ports& ports() const override { return ports_; }
  Tag start() override { return network_.next(); }

  void output(Tag /*tag*/, std::vector<Message>& outputs) override {
    for (network::PortMessage& message : network_.output())
      outputs.push_back({message.port, std::move(message.value)});
    if (!network_.history_is_thinned() || std::exchange(told_of_thinning_, true)) return;
    monitor_.log(name_, fmt::format("after {} changes, `attributes` is sent ever less often; to choose, set "
                                    "`history` to a period, true or false",
                                    changes_in_full));
  }
  Tag transition(Tag tag, std::span<const Message> inputs) override {
    inputs_.clear();
    for (const Message& message : inputs) inputs_.push_back({message.port, message.value});
    return network_.transition(tag, inputs_);
  }

  std::optional<Value> save() override { return network_.save(); }
  Tag restore(const Value& state) override {
    network_.restore(state);
    return network_.next();
  }
  std::vector<std::string> active_models() const override { return network_.active_components(); }

 private:
  Ports ports_;
  network::Network network_;
  std::string name_;
  Monitor& monitor_;
  bool told_of_thinning_ = false;
  std::vector<network::PortMessage> inputs_;
};

class NetworkBlueprint final : public Blueprint {
 public:
  NetworkBlueprint(network::Plan plan, const Section& section)
      : plan_(std::move(plan)), connect_at_(section.at("connect")), history_at_(section.at("history")) {}

  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    std::unique_ptr<Simulator> simulator;
    Problems problems;
    problems.attempt(connect_at_, [&] { simulator = std::make_unique<NetworkSimulator>(plan_, setup); });
    problems.throw_if_any();
    return simulator;
  }

  // To stop thinning here instead would let a measure change the run's messages and digest.
  void check_readers(const RunSetup& setup, const std::vector<bool>& read,
                     Problems& problems) const override {
    if (plan_.thin_history_after == 0) return;
    const auto refuse_if_read = [&](network::OwnOutput output) {
      if (!read[plan_.port(output)]) return;
      problems.add(
          history_at_,
          fmt::format("`{}.{}` is measured or linked, but by default it leaves out changes after the "
                      "first {}",
                      setup.name, to_value(output).text(), changes_in_full),
          R"(set history = true for every change, or a period such as history = "1 d")");
    };
    refuse_if_read(network::OwnOutput::attributes);
    if (std::ranges::any_of(plan_.kinds, [](const network::LinkKind& kind) { return bool(kind.end); }))
      refuse_if_read(network::OwnOutput::links);
  }

 private:
  network::Plan plan_;
  Location connect_at_;
  Location history_at_;
};

void read_network_limit(Section& section, std::string_view key, std::size_t most, std::size_t& limit) {
  const auto given = section.integer(key, 1);
  if (!given) return;
  limit = static_cast<std::size_t>(*given);
  if (limit > most) section.problems().add(section.at(key), fmt::format("`{}` can be at most {}", key, most));
}

std::optional<Duration> read_history(Section& section) {
  const Setting* history = section.get("history");
  if (history == nullptr) return Duration{};
  if (history->single.kind() != Kind::boolean) return section.period("history");
  return history->single.boolean() ? std::optional(Duration{}) : std::nullopt;
}

}  // namespace

std::unique_ptr<Blueprint> read_network(Section& section, InputFiles& files, const Registry& registry) {
  Problems& problems = section.problems();
  const std::size_t before = problems.size();
  network::PlanReading reading{files, registry, problems};
  network::Plan& plan = reading.plan;
  plan.step = section.period("step").value_or(Duration{});
  plan.history = read_history(section);
  if (section.get("history") == nullptr) plan.thin_history_after = changes_in_full;
  read_network_limit(section, "max_components", network::most_components, plan.max_components);
  read_network_limit(section, "max_links", network::most_links, plan.max_links);
  if (const auto coordinates = section.read("coordinates", type_of<network::Coordinates>())) {
    reading.declared = from_value<network::Coordinates>(*coordinates);
  }
  const auto connections = section.items("connect");
  const auto inputs = section.entries("inputs");
  const auto outputs = section.entries("outputs");
  section.get("components", Section::Need::required);
  network::read_components(section.entries("components"), reading);
  // The rest would only repeat the problems of the components.
  if (problems.size() != before) return nullptr;

  for (const network::Population& population : plan.populations) {
    if (!population.type->step || plan.step > Duration{}) continue;
    problems.add(
        section.at("components"),
        fmt::format("the components `{}` run on a common time step, but there is none", population.name),
        R"(give the simulator one, such as step = "1 h")");
  }
  network::read_connections(connections, reading);
  network::read_inputs(inputs, reading);
  network::read_outputs(outputs, reading);
  if (problems.size() != before) return nullptr;
  return std::make_unique<NetworkBlueprint>(std::move(plan), section);
}

}  // namespace simweft
