#include "federation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "simweft/bus/letter.hpp"
#include "simweft/core/version.hpp"
#include "simweft/resolution/entities.hpp"

namespace simweft {
namespace {

std::vector<std::string> simulator_names(const SystemPlan& plan) {
  std::vector<std::string> names(plan.simulators.size());
  std::ranges::transform(plan.simulators, names.begin(), &SimulatorPlan::name);
  return names;
}

void read_groups(Section& section, SystemPlan& plan) {
  Problems& problems = section.problems();
  const std::span<const Setting> groups = section.entries("groups");
  for (const Setting& group : groups) {
    const auto members = read_setting(group, Type::list({Kind::string}), problems);
    for (std::size_t i = 0; members && i < members->items().size(); ++i) {
      const std::string& name = members->items()[i].text();
      const Location& at = i < group.children.size() ? group.children[i].at : group.at;
      const auto member = std::ranges::find(plan.simulators, name, &SimulatorPlan::name);
      if (member == plan.simulators.end()) {
        problems.add(at, fmt::format("there is no simulator `{}`", name),
                     suggest(name, simulator_names(plan), "simulators"));
      } else if (!member->federate.empty()) {
        problems.add(at, fmt::format("{} is in the group `{}` already", name, member->federate));
      } else {
        member->federate = group.key;
      }
    }
  }
  for (SimulatorPlan& simulator : plan.simulators) {
    if (!simulator.federate.empty()) continue;
    simulator.federate = simulator.name;
    if (const auto group = std::ranges::find(groups, simulator.name, &Setting::key); group != groups.end()) {
      problems.add(group->key_at,
                   fmt::format("the group `{}` has the name of a simulator outside it", group->key),
                   "give the group another name");
    }
  }
}

/// The federates that this process runs, in the order of their names.
std::vector<std::string> local_federates(const SystemPlan& plan, const RtiOptions& rti, Problems& problems) {
  const std::vector<std::string>& all = plan.federation.federates;
  if (rti.only.empty()) return all;
  std::set<std::string> chosen;
  for (const std::string& name : rti.only) {
    const auto simulator = std::ranges::find(plan.simulators, name, &SimulatorPlan::name);
    if (std::ranges::binary_search(all, name)) {
      chosen.insert(name);
    } else if (simulator != plan.simulators.end()) {
      problems.add({"--only"}, fmt::format("{} runs in the group `{}`", name, simulator->federate),
                   "write --only " + simulator->federate);
    } else {
      problems.add({"--only"}, fmt::format("there is no simulator or group {}", in_quotes(name)),
                   suggest(name, all, "federates"));
    }
  }
  return {chosen.begin(), chosen.end()};
}

void refuse_instant_link(const Location& at, const std::string& from, const std::string& to,
                         const std::string& remedy, Problems& problems) {
  problems.add(
      at, fmt::format("the link from {} to {} has no delay, so it cannot cross between federates", from, to),
      remedy + ", or put both ends in one of `[federation.groups]`");
}

}  // namespace

void read_federation(const Setting& table, SystemPlan& plan, Problems& problems) {
  Section section(table, problems);
  hla::Federation& federation = plan.federation;
  federation.name = section.text("name").value_or(std::filesystem::path(plan.provenance.path).stem());
  federation.advance = static_cast<hla::Advance>(section.choice("advance", {"tar", "nmr"}).value_or(0));
  federation.hosts = section.texts("hosts");
  federation.host_step = section.period("host_step").value_or(federation.host_step);
  federation.timeout = section.period("timeout").value_or(federation.timeout);
  read_groups(section, plan);
  std::set<std::string> names;
  for (const SimulatorPlan& simulator : plan.simulators) names.insert(simulator.federate);
  federation.federates.assign(names.begin(), names.end());
  for (const std::string& host : federation.hosts) {
    if (!names.insert(host).second)
      problems.add(section.at("hosts"), fmt::format("there is a federate {} already", in_quotes(host)));
  }
  if (federation.name.empty()) problems.add(section.at("name"), "a federation needs a name");
  section.finish();
}

void Federated::Crew::start(const Scenario& scenario, const RunOptions& options, Monitor& monitor) {
  threads_.emplace_back([this, scenario, options, &monitor] {
    Monitor own([&](std::string_view simulator, std::string_view line) { monitor.log(simulator, line); },
                &stop_);
    try {
      Run(scenario, own, options).execute();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!thrown_) thrown_ = std::current_exception();
    }
  });
}

void Federated::Crew::check() {
  const std::lock_guard lock(mutex_);
  if (thrown_) std::rethrow_exception(thrown_);
}

Federated::Federated(const Scenario& scenario, const SystemPlan& plan, const RunOptions& options,
                     Monitor& monitor)
    : plan_(plan) {
  const RtiOptions& rti = *options.rti;
  Problems problems;
  const std::vector<std::string> local = local_federates(plan, rti, problems);
  for (const LinkPlan& link : plan.links) {
    const SimulatorPlan* from = owner_of(link.from.path, plan.simulators);
    const SimulatorPlan* to = owner_of(link.to.path, plan.simulators);
    if (from->federate != to->federate && link.options->delay == Duration{})
      refuse_instant_link(link.to.at, link.from.path, link.to.path, "give it a `delay`", problems);
  }
  problems.throw_if_any();

  for (const std::string& name : std::span(local).subspan(1)) {
    RunOptions other = options;
    other.rti->only = {name};
    other.rti->wants_results = false;
    crew_.start(scenario, other, monitor);
  }
  hla::Federation federation = plan.federation;
  federation.name += rti.suffix;
  hla::Membership membership{
      .name = local.front(),
      .connect = rti.connect ? rti.connect : [address = rti.address] { return hla::connect(address); },
      .lobby = federation.name + "-lobby",
      .fingerprint = fmt::format("{} {} {}", version, input_fingerprint(plan), options.replication),
      .wants_results = rti.wants_results,
      .waiting = [this] { crew_.check(); }};
  federate_.emplace(std::move(federation), std::move(membership), monitor);
}

std::vector<unsigned> Federated::homes() const {
  std::vector<unsigned> homes(plan_.simulators.size());
  std::ranges::transform(plan_.simulators, homes.begin(), [&](const SimulatorPlan& simulator) {
    return federate_->rank_of(simulator.federate);
  });
  return homes;
}

void Federated::check_delays(const CouplingScheme& scheme, Problems& problems) const {
  for (const Link& link : scheme.links()) {
    const Participant& receiver = scheme.participants()[link.to.simulator];
    if (link.delay > Duration{} || scheme.participants()[link.from.simulator].rank == receiver.rank) continue;
    const std::string to = scheme.input_path(link.to);
    refuse_instant_link(owner_of(to, plan_.simulators)->at, scheme.output_path(link.from), to,
                        plan_.classes.has_hierarchy ? "give the binding or `[entities]` a `delay`"
                                                    : "give the publication or the subscription a `delay`",
                        problems);
  }
}

Carrier& Federated::join(CouplingScheme& scheme) {
  hla::FormalPorts ports;
  for (const SimulatorPlan& simulator : plan_.simulators) {
    for (const formal::Binding& binding : simulator.interface.publications)
      ports[simulator.name + "." + binding.publish_port()] = binding.formal;
    for (const formal::Binding& binding : simulator.interface.subscriptions) {
      if (!binding.formal->resolved) continue;
      ports[fmt::format("{}.{}.{}", resolution::simulator_name, simulator.name, binding.subscribe_port())] =
          binding.formal;
    }
  }
  return federate_->join(scheme, plan_.classes, ports);
}

void Federated::share(RunResult& result) {
  Ranks& ranks = federate_->ranks();
  if (ranks.self() == 0) {
    std::string text;
    letter::put_all(text, result.outcome.digest, result.outcome.undelivered);
    for (const auto& [name, value, unit] : result.measures) letter::put_all(text, name, or_none(value), unit);
    for (unsigned rank = 1; rank < ranks.size(); ++rank) ranks.send(rank, text);
    return ranks.flush();
  }
  const std::string whole = next_letter(ranks, 0);
  std::string_view text = whole;
  letter::take_all(text, result.outcome.digest, result.outcome.undelivered);
  for (result.measures.clear(); !text.empty();) {
    Measured& measure = result.measures.emplace_back();
    Value value;
    letter::take_all(text, measure.name, value, measure.unit);
    if (!value.is_none()) measure.value = value.number();
  }
}

}  // namespace simweft
