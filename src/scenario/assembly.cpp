#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "plan.hpp"
#include "simweft/adapter/adapter.hpp"
#include "simweft/mpi/job.hpp"
#include "simweft/mpi/placement.hpp"

namespace simweft {
namespace {

/// Puts one run's system together.
class Assembly {
 public:
  Assembly(RunParts& parts, const SystemPlan& plan, const RunOptions& options, Monitor& monitor,
           Problems& problems)
      : parts_(parts), plan_(plan), options_(options), monitor_(monitor), problems_(problems) {}

  void build(std::vector<unsigned> homes) {
    std::vector<mpi::Creation> creations = create_all(std::move(homes));
    for (std::size_t i = 0; i < creations.size(); ++i) add(plan_.simulators[i], creations[i]);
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

  bool runs_here(unsigned rank) const { return options_.ranks == nullptr || rank == options_.ranks->self(); }

  std::vector<mpi::Creation> create_all(std::vector<unsigned> homes) {
    std::vector<mpi::Creation> creations(plan_.simulators.size());
    if (options_.ranks != nullptr && homes.empty())
      homes = place_simulators(plan_, *options_.ranks, problems_);
    for (std::size_t i = 0; i < homes.size(); ++i) creations[i].rank = homes[i];
    mpi::together(options_.ranks, [&] {
      for (std::size_t i = 0; i < creations.size(); ++i) {
        const SimulatorPlan& simulator = plan_.simulators[i];
        if (!simulator.blueprint || !runs_here(creations[i].rank)) continue;
        problems_.attempt(simulator.at, [&] { create(simulator, creations[i]); });
      }
    });
    if (options_.ranks != nullptr) mpi::share_creations(*options_.ranks, creations);
    return creations;
  }

  void create(const SimulatorPlan& simulator, mpi::Creation& creation) {
    try {
      monitor_.working(monitor_.intern(simulator.name));
      auto model = simulator.blueprint->create(setup_of(simulator));
      auto* live = dynamic_cast<LiveSimulator*>(model.get());
      creation.simulator = formal::adapt(std::move(model), simulator.interface);
      if (live != nullptr) parts_.live[simulator.name] = live;
    } catch (const InputError&) {
      throw;
    } catch (...) {
      creation.failure = current_run_error(simulator.name, {});
    }
  }

  void add(const SimulatorPlan& simulator, mpi::Creation& creation) {
    if (creation.simulator) {
      parts_.scheme.add(simulator.name, std::move(creation.simulator), simulator.step, creation.rank);
      made_.push_back(&simulator);
      return;
    }
    absent_.insert(simulator.name);
    if (const auto& failure = creation.failure) {
      parts_.failures.push_back({simulator.at,
                                 fmt::format("{} failed to start: {}", failure->source(), failure->cause()),
                                 failure->hint()});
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
      // The date that calendar periods need may be in a table that could not be read.
      if (setting.key == "per" && !plan_.provenance.start) problems_.mute(setting.at);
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
    if (!runs_here(parts_.scheme.participants()[position].rank)) return;
    const Simulator& simulator = *parts_.scheme.participants()[position].simulator;
    std::vector<bool> read(simulator.ports().outputs.size());
    std::vector<bool> used(read.size());
    for (std::uint32_t port = 0; port < used.size(); ++port) {
      const Endpoint output{position, port};
      read[port] = linked_.contains(output) || parts_.measures->reads(output);
      used[port] = read[port] || parts_.recorder->names(output);
    }
    const SimulatorPlan& made = *made_[position];
    made.blueprint->check_use(setup_of(made), formal::model_use(simulator, used), problems_);
    made.blueprint->check_readers(setup_of(made), formal::model_use(simulator, read), problems_);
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

RunParts::RunParts(const SystemPlan& plan, const RunOptions& options, Monitor& monitor, Problems& problems,
                   std::vector<unsigned> homes) {
  try {
    Assembly(*this, plan, options, monitor, problems).build(std::move(homes));
  } catch (const Interrupted&) {
    stopped = Outcome{.status = Status::interrupted};
  }
}

}  // namespace simweft
