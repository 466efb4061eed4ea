#include "simweft/scenario/run.hpp"

#include <chrono>

#include "federation.hpp"
#include "plan.hpp"
#include "simweft/mpi/job.hpp"
#include "simweft/steering/pilot.hpp"

namespace simweft {
namespace {

/// Among ranks, journals are made at the first step instead, and the results do not name them.
void prepare_live(RunParts& parts, const RunOptions& options) {
  if (parts.stopped || options.ranks != nullptr) return;
  for (const auto& [name, simulator] : parts.live) parts.journals[name] = simulator->prepare();
}

/// The record, with a field set at the end of a path of names.
Value with_field(const Value& record, std::span<const std::string> path, const Value& value) {
  std::vector<Field> fields(record.fields().begin(), record.fields().end());
  if (path.size() == 1) fields.push_back({path.front(), value});
  for (Field& field : fields) {
    if (path.size() > 1 && field.name == path.front())
      field.value = with_field(field.value, path.subspan(1), value);
  }
  return Value::record(std::move(fields));
}

}  // namespace

Run::Run(const Scenario& scenario, Monitor& monitor, const RunOptions& options)
    : plan_(scenario.plan_), monitor_(monitor), options_(options) {
  if ((options.ranks != nullptr || options.rti) && options.steering.is_needed()) {
    throw InputError({{},
                      "a run is paced, steered, saved and replayed in one process",
                      "leave out --mpi or --rti: the result is the same"});
  }
  if (options.rti) {
    federated_ = std::make_unique<Federated>(scenario, *plan_, options, monitor);
    options_.ranks = &federated_->federate().ranks();
  }
  try {
    assemble();
  } catch (const Error&) {
    if (federated_) federated_->federate().abandon();
    throw;
  }
}

void Run::assemble() {
  Problems problems;
  parts_ = std::make_unique<RunParts>(*plan_, options_, monitor_, problems,
                                      federated_ ? federated_->homes() : std::vector<unsigned>());
  if (federated_) federated_->check_delays(parts_->scheme, problems);
  for (const auto& [name, simulator] : parts_->live) {
    if (options_.checks_outside) simulator->check(problems);
    if (options_.steering.checkpoint.empty()) continue;
    problems.add({"--checkpoint"}, name + " cannot save its state, as it stands for a live federation",
                 "a replay of the run can be checkpointed");
  }
  mpi::together(options_.ranks, [&] {
    if (problems.empty()) return;
    for (const auto& [at, message, hint] : parts_->failures) problems.add(at, message, hint);
    problems.throw_if_any();
  });
  const Steering& steering = options_.steering;
  if (parts_->stopped || options_.ranks != nullptr || (steering.helm == nullptr && !steering.is_needed()))
    return;
  const Provenance& made = plan_->provenance;
  pilot_ = std::make_unique<Pilot>(
      Pilot::Parts{parts_->scheme, *parts_->measures, *parts_->recorder, monitor_}, bus_options(), steering,
      Checkpoint::Origin{made.path, plan_->fingerprint, made.overrides, plan_->seed, options_.replication,
                         made.until});
}

BusOptions Run::bus_options() const {
  return {.max_microsteps = plan_->max_microsteps, .threads = options_.threads, .ranks = options_.ranks};
}

Run::~Run() = default;

void Run::check() const {
  if (!parts_->stopped) return;
  if (parts_->stopped->status == Status::interrupted) throw Interrupted();
  throw InputError(parts_->failures);
}

RunInfo Run::info() const {
  auto provenance = std::make_shared<Provenance>(plan_->provenance);
  if (!parts_->stopped) provenance->coupling = describe_coupling(parts_->scheme);
  for (const auto& [name, path] : parts_->journals) {
    const std::vector<std::string> key{"simulators", name, "journal"};
    if (!path.empty()) provenance->scenario = with_field(provenance->scenario, key, path);
  }
  return {.provenance = std::move(provenance), .seed = plan_->seed, .replication = options_.replication};
}

const CouplingScheme& Run::scheme() const { return parts_->scheme; }
const Measures& Run::measures() const { return *parts_->measures; }

std::optional<std::string> Run::keeper() const {
  if (options_.ranks == nullptr || options_.ranks->self() == 0) return std::nullopt;
  return options_.ranks->name(0);
}

RunResult Run::run_bus() {
  if (parts_->stopped) return {.outcome = *parts_->stopped};
  if (!federated_) return run_bus(nullptr);
  hla::Federate& federate = federated_->federate();
  try {
    Carrier& carrier = federated_->join(parts_->scheme);
    options_.ranks = &federate.ranks();
    RunResult result = run_bus(&carrier);
    if (result.outcome.status == Status::finished) {
      federated_->share(result);
    } else if (keeper()) {
      result.outcome.digest.clear();
      result.measures.clear();
    }
    return result;
  } catch (const Interrupted&) {
    federate.abandon();
    return {.outcome = {.status = Status::interrupted}};
  } catch (const Error&) {
    federate.abandon();
    return {.outcome = {.status = Status::failed, .failure = current_run_error({}, {})}};
  }
}

RunResult Run::run_bus(Carrier* carrier) {
  const auto start = std::chrono::steady_clock::now();
  BusOptions options = bus_options();
  options.carrier = carrier;
  std::optional<Bus> unsteered;
  Bus& bus = pilot_ ? pilot_->bus() : unsteered.emplace(parts_->scheme, monitor_, options);
  if (!parts_->measures->idle()) bus.observe(*parts_->measures);
  if (!parts_->recorder->idle()) bus.observe(*parts_->recorder);
  if (parts_->debug) parts_->debug->attach(bus);
  RunResult result{.outcome = pilot_ ? pilot_->run() : bus.run(plan_->provenance.until)};
  if (result.outcome.status == Status::finished) result.outcome = bus.finish();
  parts_->measures->conclude(result);
  for (std::size_t i = 0; i < result.outcome.wall_seconds.size(); ++i) {
    const Participant& participant = parts_->scheme.participants()[i];
    if (!participant.hidden) result.wall_times.push_back({participant.name, result.outcome.wall_seconds[i]});
  }
  result.wall_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

Run::Kept Run::execute() {
  prepare_live(*parts_, options_);
  Kept kept{run_bus()};
  if (!parts_->stopped) kept.trace = parts_->recorder->take();
  return kept;
}

Run::Stored Run::execute(ResultsWriter& writer, const Value& factors) {
  prepare_live(*parts_, options_);
  RunInfo start = info();
  start.factors = factors;
  start.debug = options_.debug;
  Stored stored{writer.begin(start)};
  if (!parts_->stopped) parts_->recorder->stream_to(writer, stored.run);
  if (pilot_) pilot_->stored_as(writer.path(), stored.run);
  if (options_.debug) parts_->debug.emplace(*options_.debug, parts_->scheme, monitor_, writer, stored.run);
  stored.result = run_bus();
  stored.result.outcome =
      parts_->stopped ? writer.end(stored.run, stored.result) : parts_->recorder->end(stored.result);
  return stored;
}

}  // namespace simweft
