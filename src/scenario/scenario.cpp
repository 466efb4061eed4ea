#include "simweft/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "plan.hpp"
#include "simweft/core/text.hpp"
#include "simweft/models/builtin.hpp"
#include "simweft/simulators/devs.hpp"
#include "simweft/simulators/ode.hpp"
#include "toml.hpp"

namespace simweft {
namespace {

/// A table that the file leaves out reads as an empty one.
Setting table_or_empty(Section& root, const std::string& key) {
  const Setting* table = root.get(key);
  return table != nullptr ? *table : Setting{.form = Setting::Form::table, .key = key, .at = root.at()};
}

std::optional<Date> earliest_date(const std::vector<SimulatorPlan>& simulators) {
  std::optional<Date> earliest;
  for (const SimulatorPlan& simulator : simulators) {
    const auto first = simulator.blueprint ? simulator.blueprint->first_date() : std::nullopt;
    if (first && (!earliest || first < earliest)) earliest = first;
  }
  return earliest;
}

/// The span of `until` where it is a date or a number of months or years, or else nothing.
std::optional<Duration> calendar_until(const Setting& until, std::optional<Date> start,
                                       const Problems& problems) {
  if (until.single.kind() != Kind::string) return std::nullopt;
  const std::string& text = until.single.text();
  const auto months = parse_months(text);
  const bool is_date = text.size() > 4 && text[4] == '-' && std::ranges::all_of(text.substr(0, 4), is_digit);
  if (!months && !is_date) return std::nullopt;
  // The date may be in a table that could not be read.
  if (!start && !problems.empty()) return Duration{};
  if (!start) {
    throw Error(fmt::format("`until` is {}, but the run has no date to count from", in_quotes(text)),
                R"(set `run.start`, play a table that has dates, or write a span in days, such as "365 d")");
  }
  if (months) return calendar_span(*start, *months);
  const Duration span = Duration(parse_toml_date(text).time_since_epoch()) - start->time_since_epoch();
  if (span < Duration{}) throw Error("`until` is before the run's start, " + to_string(*start));
  return span;
}

void read_until(Section& section, Provenance& provenance) {
  const Setting* until = section.get("until", Section::Need::required);
  if (until == nullptr) return;
  section.problems().attempt(until->at, [&] {
    const auto span = calendar_until(*until, provenance.start, section.problems());
    provenance.until = span ? *span : section.duration("until").value_or(Duration{});
  });
}

/// The simulators must have been read, since their tables may give the start.
void read_run(const Setting& table, SystemPlan& plan, Problems& problems) {
  Section section(table, problems);
  plan.seed = section.integer("seed", 0).value_or(0);
  plan.max_microsteps = section.integer("max_microsteps", 1).value_or(BusOptions().max_microsteps);
  if (const auto start = section.text("start")) {
    problems.attempt(section.at("start"), [&] { plan.provenance.start = parse_toml_date(*start); });
  }
  if (!plan.provenance.start) plan.provenance.start = earliest_date(plan.simulators);
  read_until(section, plan.provenance);
  section.finish();
}

/// Mutes the complaints about unknown models that a missing plug-in would cause.
void mute_model_names(const Setting& setting, Problems& problems) {
  if (setting.key == "model") problems.mute(setting.at);
  for (const Setting& child : setting.children) mute_model_names(child, problems);
}

void read_registry(Section& root, SystemPlan& plan, InputFiles& files) {
  Problems& problems = root.problems();
  add_builtin_models(plan.registry);
  for (const Setting& plugin : root.items("plugins")) {
    const auto path = files.find(plugin, problems);
    const auto load = [&] { plan.registry.load_plugin(std::filesystem::absolute(*path)); };
    if (!path || !problems.attempt(plugin.at, load)) mute_model_names(plan.settings, problems);
  }
  if (const Setting* models = root.get("models")) {
    read_models(*models, plan.registry, problems);
    read_ode_models(*models, plan.registry, problems);
  }
}

void read_simulators(Section& root, SystemPlan& plan, InputFiles& files) {
  Problems& problems = root.problems();
  const formal::Classes& classes = plan.classes = formal::read_classes(root);
  const std::size_t before = problems.size();
  const std::span<const Setting> simulators = root.entries("simulators");
  // The hierarchy may be one more.
  plan.simulators.reserve(simulators.size() + 1);
  for (const Setting& table : simulators) {
    plan.simulators.push_back(read_simulator(table, {files, plan.registry, classes}, problems));
  }
  read_formal_data(root, classes, plan, files);
  if (plan.simulators.empty() && problems.size() == before) {
    problems.add(root.at("simulators"), "the scenario has no simulators",
                 "add a table such as [simulators.weather]; `simweft new` writes a scenario to start from");
  }
  if (const Setting* links = root.get("links"); links != nullptr && links->find("from") != nullptr) {
    return problems.add(links->at, "`links` is a list, not a table",
                        "write [[links]], in double brackets, above each link");
  }
  const std::span<const Setting> links = root.items("links");
  plan.links.reserve(links.size());
  for (const Setting& table : links) {
    if (auto link = read_link(table, plan.simulators, problems)) plan.links.push_back(std::move(*link));
  }
}

void read_plan(SystemPlan& plan, InputFiles& files, Problems& problems) {
  Section root(plan.settings, problems);
  // These are dealt with elsewhere, and are named here to be known keys.
  for (const char* key : {"format", "include", "variants", "study", "solve"}) root.get(key);
  root.entries("parameters");
  read_registry(root, plan, files);
  read_simulators(root, plan, files);
  read_federation(table_or_empty(root, "federation"), plan, problems);
  read_run(table_or_empty(root, "run"), plan, problems);

  const Setting record_table = table_or_empty(root, "record");
  Section record(record_table, problems);
  plan.record = read_record_plan(record);
  record.finish();
  if (const Setting* measures = root.get("measures")) plan.measures = MeasurePlan(*measures, problems);
  root.finish();
}

}  // namespace

Scenario::Scenario(const ScenarioFile& file, std::span<const Override> overrides, Monitor& monitor,
                   const ReadRest& read_rest) {
  Problems problems;
  const auto plan = std::make_shared<SystemPlan>();
  plan->provenance.path = file.path();
  plan->fingerprint = file.fingerprint();
  plan->settings = file.resolve(overrides, problems);
  const std::filesystem::path folder = std::filesystem::path(file.path()).parent_path();
  InputFiles files(folder.empty() ? "." : folder);
  for (const std::string& source : file.sources()) files.add(source);
  if (file.add_models) problems.attempt({file.path()}, [&] { file.add_models(plan->registry, files); });
  read_plan(*plan, files, problems);
  if (read_rest) read_rest(plan->settings, problems);
  if (!problems.empty()) {
    const RunParts trial(*plan, {}, monitor, problems);
    for (const auto& [at, message, hint] : trial.failures) problems.add(at, message, hint);
    problems.throw_if_any();
  }
  plan->provenance.scenario = plan->settings.value();
  plan->provenance.inputs = hash_files(files.paths());
  std::vector<Value> changes;
  for (const auto& [name, value] : overrides)
    changes.push_back(Value::record({{"name", name}, {"value", value.value()}}));
  plan->provenance.overrides = Value::list(std::move(changes));
  plan_ = plan;
}

const Setting& Scenario::settings() const { return plan_->settings; }
std::uint64_t Scenario::seed() const { return plan_->seed; }
const formal::Classes& Scenario::classes() const { return plan_->classes; }
const Provenance& Scenario::provenance() const { return plan_->provenance; }

}  // namespace simweft
