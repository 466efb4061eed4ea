#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plan.hpp"
#include "simweft/adapter/adapter.hpp"

namespace simweft {
namespace {

/// Puts one run's system together.
class Assembly {
 public:
  Assembly(RunParts& parts, const SystemPlan& plan, const RunOptions& options, Monitor& monitor,
           Problems& problems)
      : parts_(parts), plan_(plan), options_(options), monitor_(monitor), problems_(problems) {}

  void build() {
    for (const SimulatorPlan& simulator : plan_.simulators) add(simulator);
    if (!absent_.empty()) mute_mentions_of_absent();
    for (const LinkPlan& link : plan_.links) connect(link);
    if (absent_.empty()) link_formal_data(plan_, parts_.scheme);
    // With a simulator that failed to start and nothing else wrong, the run has failed: its input was good.
    if (!absent_.empty() && problems_.empty()) return;
    parts_.measures.emplace(plan_.measures, parts_.scheme, plan_.provenance.start, plan_.provenance.until,
                            problems_);
    parts_.recorder.emplace(options_.record ? *options_.record : plan_.record, parts_.scheme, problems_);
    for (std::uint32_t position = 0; position < made_.size(); ++position) check_use(position);
  }

 private:
  RunSetup setup_of(const SimulatorPlan& simulator) const {
    return {simulator.name, Random(plan_.seed, options_.replication).derive(simulator.name),
            plan_.provenance.until, plan_.provenance.start, monitor_};
  }

  void add(const SimulatorPlan& simulator) {
    const bool made = simulator.blueprint && problems_.attempt(simulator.at, [&] { create(simulator); });
    if (!made || made_.empty() || made_.back() != &simulator) absent_.insert(simulator.name);
  }

  void create(const SimulatorPlan& simulator) {
    try {
      monitor_.working(monitor_.intern(simulator.name));
      parts_.scheme.add(simulator.name,
                        formal::adapt(simulator.blueprint->create(setup_of(simulator)), simulator.interface),
                        simulator.step);
      made_.push_back(&simulator);
    } catch (const InputError&) {
      throw;
    } catch (...) {
      const RunError failure = current_run_error(simulator.name, {});
      parts_.failures.push_back({simulator.at,
                                 fmt::format("{} failed to start: {}", failure.source(), failure.cause()),
                                 failure.hint()});
      if (!parts_.stopped) parts_.stopped = Outcome{.status = Status::failed, .failure = failure};
    }
  }

  /// Whether the text may name a port of a simulator that could not be made.
  bool is_absent(std::string_view path) const {
    const std::string_view name = path.substr(0, path.find('.'));
    return absent_.contains(name) || (!absent_.empty() && name.find('*') != std::string_view::npos);
  }

  void mute_mentions_of_absent() {
    const auto mute = [&](const auto& self, const Setting& setting) -> void {
      if (setting.single.kind() == Kind::string && is_absent(setting.single.text()))
        problems_.mute(setting.at);
      for (const Setting& child : setting.children) self(self, child);
    };
    for (const char* key : {"measures", "record", "study"}) {
      if (const Setting* table = plan_.settings.find(key)) mute(mute, *table);
    }
  }

  std::optional<Endpoint> find(const LinkPlan::End& end,
                               Endpoint (CouplingScheme::*side)(std::string_view) const) {
    std::optional<Endpoint> found;
    if (!is_absent(end.path)) problems_.attempt(end.at, [&] { found = (parts_.scheme.*side)(end.path); });
    return found;
  }

  void connect(const LinkPlan& link) {
    const auto from = find(link.from, &CouplingScheme::output);
    const auto to = find(link.to, &CouplingScheme::input);
    if (from) linked_.insert(*from);
    if (!from || !to || !link.options) return;
    problems_.attempt(link.to.at, [&] { parts_.scheme.link(*from, *to, *link.options); });
  }

  void check_use(std::uint32_t position) {
    std::vector<bool> used(parts_.scheme.participants()[position].simulator->ports().outputs.size());
    for (std::uint32_t port = 0; port < used.size(); ++port) {
      const Endpoint output{position, port};
      used[port] =
          linked_.contains(output) || parts_.measures->reads(output) || parts_.recorder->names(output);
    }
    used = formal::model_use(*parts_.scheme.participants()[position].simulator, used);
    made_[position]->blueprint->check_use(setup_of(*made_[position]), used, problems_);
  }

  RunParts& parts_;
  const SystemPlan& plan_;
  const RunOptions& options_;
  Monitor& monitor_;
  Problems& problems_;
  /// By their positions in the scheme.
  std::vector<const SimulatorPlan*> made_;
  std::set<std::string, std::less<>> absent_;
  std::set<Endpoint> linked_;
};

}  // namespace

RunParts::RunParts(const SystemPlan& plan, const RunOptions& options, Monitor& monitor, Problems& problems) {
  try {
    Assembly(*this, plan, options, monitor, problems).build();
  } catch (const Interrupted&) {
    stopped = Outcome{.status = Status::interrupted};
  }
}

}  // namespace simweft
