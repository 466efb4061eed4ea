#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "archive.hpp"
#include "fmu_simulator.hpp"
#include "isolation.hpp"
#include "simweft/simulators/fmu.hpp"
#include "simweft/simulators/temporary_folder.hpp"

namespace simweft {
namespace fmu {
namespace {

/// The keys that can be read without the FMU.
struct Keys {
  Keys(Section& section, InputFiles& files)
      : file(files.find(section, "file")),
        step(section.period("step", Section::Need::required)),
        interface(section.choice("interface", {interface_names.begin(), interface_names.end()})),
        isolate(section.boolean("isolate")),
        timeout(section.period("timeout")),
        tolerance(section.number("tolerance")),
        logging(section.boolean("logging").value_or(false)),
        events(section.boolean("events").value_or(true)),
        params(section.entries("params")),
        expose(section.items("expose")) {
    if (tolerance && !is_tolerance(*tolerance)) {
      section.problems().add(section.at("tolerance"), "`tolerance` must be from 1e-14 to below 1");
    }
  }

  std::optional<std::string> file;
  std::optional<Duration> step;
  std::optional<std::size_t> interface;
  std::optional<bool> isolate;
  std::optional<Duration> timeout;
  std::optional<double> tolerance;
  bool logging;
  bool events;
  std::span<const Setting> params;
  std::span<const Setting> expose;
};

/// The interface to use, as its position; or an Error if the FMU cannot run here.
std::size_t choose_interface(const Archive& archive, const Description& description,
                             std::optional<std::size_t> wish) {
  const auto& offered = description.interfaces;
  if (!offered[0] && !offered[1]) {
    throw Error("the FMU offers neither co-simulation nor model exchange",
                description.has_scheduled_execution ? "scheduled execution is not supported" : "");
  }
  const std::size_t interface = wish.value_or(offered[0] ? 0 : 1);
  if (!offered[interface]) {
    throw Error(fmt::format("the FMU does not offer {}", interface_names[interface]),
                fmt::format("leave `interface` out to use {}", interface_names[1 - interface]));
  }
  const auto clock = std::ranges::find(description.variables, Scalar::clock, &Variable::scalar);
  if (clock != description.variables.end()) {
    throw Error(fmt::format("the FMU has the clock `{}`, and clocks are not supported", clock->name));
  }
  const std::string binary = binary_path(description.version, offered[interface]->identifier);
  if (!archive.has(binary)) {
    const std::vector<std::string> platforms = archive.folders_in("binaries/");
    throw Error("the FMU has no binary for this platform: it lacks " + binary,
                platforms.empty()
                    ? "it has no binaries at all; export or compile it for Linux"
                    : fmt::format("it has binaries for {}; export it for Linux", fmt::join(platforms, ", ")));
  }
  return interface;
}

std::size_t position_of(const Description& description, const std::string& name) {
  const auto found = description.positions.find(name);
  if (found != description.positions.end()) return found->second;
  std::vector<std::string> names(description.variables.size());
  std::ranges::transform(description.variables, names.begin(), &Variable::name);
  throw Error(fmt::format("the FMU has no variable `{}`", name), suggest(name, names, "its variables"));
}

/// Reads `params`. A table in it stands for a dotted name, as TOML reads `body.mass = 2` that way.
class StartReader {
 public:
  StartReader(const Description& description, Problems& problems)
      : description_(description), problems_(problems) {}

  void read(std::span<const Setting> entries, const std::string& prefix) {
    for (const Setting& entry : entries) {
      if (entry.form == Setting::Form::table) {
        read(entry.children, prefix + entry.key + ".");
      } else {
        problems_.attempt(entry.key_at,
                          [&] { read_value(entry, position_of(description_, prefix + entry.key)); });
      }
    }
  }

  /// Adds the problems that show only once the lengths of arrays are known.
  void check(const Plan& plan) const {
    for (std::size_t i = 0; i < starts.size(); ++i) {
      problems_.attempt(places_[i], [&] {
        const Variable& variable = plan.description.variables[starts[i].variable];
        std::vector<Value> elements;
        plan.slot_of(variable).flatten(starts[i].value, elements);
        for (const Value& element : elements) check_range(variable, element);
      });
    }
  }

  std::vector<Choices::Start> starts;

 private:
  void read_value(Setting entry, std::size_t position) {
    const Variable& variable = description_.variables[position];
    if (!variable.takes_start) {
      throw Error(fmt::format("`{}` takes no start value: the FMU {}", variable.name,
                              variable.variability == "constant" ? "holds it constant" : "calculates it"));
    }
    if (std::ranges::count(starts, position, &Choices::Start::variable) != 0) {
      throw Error(fmt::format("`{}` is given twice", variable.name));
    }
    for (const auto& [name, number] : variable.items) {
      if (entry.single == Value(number)) entry.single = name;
    }
    if (const auto value = read_setting(entry, type_of(variable), problems_)) {
      starts.push_back({position, *value});
      places_.push_back(entry.at);
    }
  }

  static void check_range(const Variable& variable, const Value& element) {
    if (!element.is_number()) return;
    const bool low = element.number() < variable.least.value_or(-HUGE_VAL);
    if (!low && element.number() <= variable.greatest.value_or(HUGE_VAL)) return;
    throw Error(fmt::format("`{}` must be at {} {}, but is {}", variable.name, low ? "least" : "most",
                            low ? *variable.least : *variable.greatest, element.number()));
  }

  const Description& description_;
  Problems& problems_;
  std::vector<Location> places_;
};

class FmuBlueprint final : public Blueprint {
 public:
  /// Adds the problems with single keys, and throws an Error for one with the FMU as a whole.
  FmuBlueprint(const Keys& keys, Section& section) : at_(section.at("file")) {
    Problems& problems = section.problems();
    const std::size_t before = problems.size();
    const Archive archive(*keys.file);
    const Description description(archive.read(description_file));
    Choices choices{.folder = folder_.path(),
                    .model_exchange = choose_interface(archive, description, keys.interface) == 1,
                    .step = keys.step.value_or(never),
                    .tolerance = keys.tolerance,
                    .logging = keys.logging,
                    .events = keys.events};
    if (choices.model_exchange && !choices.events) {
      problems.add(section.at("events"), "model exchange cannot do without events", "leave `events` out");
    }
    StartReader reader(description, problems);
    reader.read(keys.params, "");
    choices.starts = reader.starts;
    for (const Setting& item : keys.expose) {
      problems.attempt(item.at,
                       [&] { choices.exposed.push_back(position_of(description, item.value().text())); });
    }
    plan_.emplace(description, std::move(choices));
    reader.check(*plan_);
    choose_host(archive, keys, section);
    if (problems.size() != before) return;
    archive.unpack(folder_.path());
    if (!host_) binary_.emplace(plan_->binary_file(), description.version, plan_->interface());
  }

  std::unique_ptr<Simulator> create(const RunSetup& setup) const override {
    return host_ ? make_isolated(*plan_, *host_, setup, at_)
                 : make_simulator(*plan_, *binary_, setup.monitor, setup.name);
  }

 private:
  void choose_host(const Archive& archive, const Keys& keys, Section& section) {
    // PythonFMU and PythonFMU3 name the model's module in this file.
    const bool is_python = archive.has("resources/slavemodule.txt");
    const char* reason = is_python                             ? "it needs Python"
                         : plan_->abilities().once_per_process ? "it can be loaded only once in a process"
                         : keys.timeout                        ? "it has a `timeout`"
                                                               : nullptr;
    if (reason != nullptr && keys.isolate == false) {
      section.problems().add(section.at("isolate"), fmt::format("this FMU must be isolated, as {}", reason),
                             "leave `isolate` out");
    }
    if (!keys.isolate.value_or(reason != nullptr)) return;
    host_ = host_command(is_python);
    if (keys.timeout) host_->timeout = std::chrono::nanoseconds(keys.timeout->ns());
  }

  Location at_;
  TemporaryFolder folder_;
  std::optional<Plan> plan_;
  std::optional<Command> host_;
  std::optional<Binary> binary_;
};

}  // namespace
}  // namespace fmu

std::unique_ptr<Blueprint> read_fmu(Section& section, InputFiles& files) {
  Problems& problems = section.problems();
  const std::size_t before = problems.size();
  const fmu::Keys keys(section, files);
  std::unique_ptr<Blueprint> blueprint;
  if (keys.file) {
    problems.attempt(section.at("file"),
                     [&] { blueprint = std::make_unique<fmu::FmuBlueprint>(keys, section); });
  }
  return problems.size() == before && keys.step ? std::move(blueprint) : nullptr;
}

}  // namespace simweft
