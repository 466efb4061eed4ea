// Updates of random leaves, on the whole way from a model to a subscriber of the roots: the adapter renames
// four fields and converts two units, the bus hashes and carries them, and the hierarchy aggregates them.

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "simweft/adapter/adapter.hpp"
#include "simweft/bus/bus.hpp"
#include "simweft/core/codec.hpp"
#include "simweft/resolution/entities.hpp"
#include "simweft/scenario/file.hpp"
#include "workloads.hpp"

namespace simweft::bench {
namespace {

constexpr std::int64_t updates_a_step = 100;

constexpr std::string_view updates_scenario = R"(
  format = 1
  [objects.Unit]
  strength = {{ type = "int", aggregate = "sum", default = 30 }}
  x = {{ type = "float", unit = "m", aggregate = "mean", weight = "strength", default = 0 }}
  y = {{ type = "float", unit = "m", aggregate = "mean", weight = "strength", default = 0 }}
  [entities]
  class = "Unit"
  file = "{}"
  levels = [{}]
  delay = "1 ms"
  [model]
  publish.units = {{ class = "Unit", map = {{ id = "name", strength = "men", x = "east", y = "north" }} }}
  subscribe.picture = {{ class = "Unit", level = "0", period = "1 s" }}
)";

struct Sighting {
  std::string name;
  std::int64_t men = 0;
  Quantity<"km"> east;
  Quantity<"km"> north;
  SIMWEFT_FIELDS(name, men, east, north)
};

/// Reports on random leaves in each millisecond, and takes the picture that comes back.
class Reporter final : public Simulator {
 public:
  Reporter(std::int64_t first_leaf, std::int64_t leaves) : first_leaf_(first_leaf), leaves_(leaves) {}

  const Ports& ports() const override { return ports_; }
  Tag start() override { return next_; }
  void output(Tag tag, std::vector<Message>& outputs) override {
    for (std::int64_t i = 0; i < updates_a_step; ++i) {
      const std::uint64_t leaf = first_leaf_ + random_.below(leaves_);
      outputs.push_back(
          {0, to_value(Sighting{std::to_string(leaf), 1 + i, random_.uniform(), random_.uniform()})});
    }
    next_ = tag.after(1ms);
  }
  Tag transition(Tag /*tag*/, std::span<const Message> /*inputs*/) override { return next_; }
  std::optional<Value> save() override { return std::nullopt; }
  Tag restore(const Value& /*state*/) override { return never_tag; }

 private:
  std::int64_t first_leaf_;
  std::int64_t leaves_;
  Random random_;
  Tag next_;
  Ports ports_{{{"picture", {}}}, {{"units", type_of<Sighting>()}}};
};

/// Entity i is part of entity (i − 1) / parts. Returns the names of the levels.
std::vector<std::string> write_entities(const std::string& path, std::int64_t count, std::int64_t parts) {
  std::ofstream table(path);
  table << "id,parent\n0,\n";
  for (std::int64_t i = 1; i < count; ++i) table << i << ',' << (i - 1) / parts << '\n';
  std::vector<std::string> levels{"'0'"};
  for (std::int64_t i = count - 1; i > 0; i = (i - 1) / parts)
    levels.push_back(fmt::format("'{}'", levels.size()));
  return levels;
}

}  // namespace

Figures updates(const Arguments& arguments) {
  const std::int64_t count = arguments.number(1, 2);
  const std::int64_t parts = arguments.number(2, 2);
  const std::int64_t steps = arguments.number(3, updates_a_step) / updates_a_step;
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("simweft-bench-{}.csv", ::getpid());
  const std::vector<std::string> levels = write_entities(path, count, parts);

  Timer timer;
  Problems problems;
  const Setting settings =
      ScenarioFile("updates.toml", fmt::format(updates_scenario, path, fmt::join(levels, ", ")))
          .resolve({}, problems);
  Section root(settings, problems);
  Section model(*root.get("model"), problems);
  const formal::Classes classes = formal::read_classes(root);
  const formal::Interface interface = formal::read_interface("model", model, classes);
  InputFiles files(".");
  const auto entities = resolution::read_entities(root, classes, {interface}, files);
  std::filesystem::remove(path);
  problems.throw_if_any();

  Monitor monitor;
  CouplingScheme scheme;
  const std::int64_t first_leaf = (count - 2) / parts + 1;
  scheme.add("model", formal::adapt(std::make_unique<Reporter>(first_leaf, count - first_leaf), interface));
  scheme.add("entities", entities->create({"entities", {}, never, {}, monitor}));
  entities->link(scheme);
  Bus bus(scheme, monitor);
  bus.run({});
  const double build_s = timer.lap();
  const Outcome outcome = bus.run(Duration(1ms) * steps);
  if (outcome.failure) throw RunError(*outcome.failure);
  return {{"build_s", build_s},
          {"run_s", timer.lap()},
          {"levels", std::ssize(levels)},
          {"updates", steps * updates_a_step}};
}

}  // namespace simweft::bench
