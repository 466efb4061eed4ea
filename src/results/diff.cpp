#include "simweft/results/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "simweft/core/fifo.hpp"

namespace simweft {
namespace {

constexpr std::size_t context_events = 5;

std::optional<Value> unless_null(const Value* value) {
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

void add_changes(const std::string& path, const Value* a, const Value* b, std::vector<Change>& changes) {
  const bool both = a != nullptr && b != nullptr;
  if (both && *a == *b) return;
  const Kind kind = both && a->kind() == b->kind() ? a->kind() : Kind::none;
  if (kind == Kind::record) {
    std::map<std::string_view, std::pair<const Value*, const Value*>> fields;
    for (const Field& field : a->fields()) fields[field.name].first = &field.value;
    for (const Field& field : b->fields()) fields[field.name].second = &field.value;
    for (const auto& [name, values] : fields) {
      add_changes(fmt::format("{}{}{}", path, path.empty() ? "" : ".", name), values.first, values.second,
                  changes);
    }
  } else if (kind == Kind::list) {
    const auto item = [](const Value* list, std::size_t i) {
      return i < list->items().size() ? &list->items()[i] : nullptr;
    };
    for (std::size_t i = 0; i < std::max(a->items().size(), b->items().size()); ++i) {
      add_changes(fmt::format("{}[{}]", path, i), item(a, i), item(b, i), changes);
    }
  } else {
    changes.push_back({path, unless_null(a), unless_null(b)});
  }
}

std::vector<Change> changed_settings(const StoredRun& a, const StoredRun& b) {
  const auto identity = [](const StoredRun& run) {
    return Value::record(
        {{"seed", run.info.seed}, {"replication", run.info.replication}, {"version", run.version}});
  };
  std::vector<Change> changes = changes_between(a.info.provenance->scenario, b.info.provenance->scenario);
  // The seed is reported once, whether the scenario gives it or not.
  std::erase_if(changes, [](const Change& change) { return change.name == "run.seed"; });
  for (Change& change : changes_between(identity(a), identity(b))) changes.push_back(std::move(change));
  return changes;
}

/// The hashes of `run`'s files. One that `other` does not have at the same path goes by its name alone,
/// unless that is ambiguous.
Value input_hashes(const StoredRun& run, const StoredRun& other) {
  const auto name_of = [](const InputHash& input) {
    return std::filesystem::path(input.path).filename().string();
  };
  const std::vector<InputHash>& inputs = run.info.provenance->inputs;
  std::vector<Field> hashes;
  for (const InputHash& input : inputs) {
    const bool by_path =
        std::ranges::count(other.info.provenance->inputs, input.path, &InputHash::path) > 0 ||
        std::ranges::count(inputs, name_of(input), name_of) > 1;
    hashes.push_back({by_path ? input.path : name_of(input), input.hash});
  }
  return Value::record(std::move(hashes));
}

Value measure_values(const StoredRun& run) {
  std::vector<Field> values;
  values.reserve(run.measures.size());
  for (const Measured& measure : run.measures) values.push_back({measure.name, or_none(measure.value)});
  return Value::record(std::move(values));
}

/// Gives one event after another, and then nothing.
using EventSource = std::function<std::optional<DebugEvent>()>;

std::vector<DebugEvent> events_from(std::optional<DebugEvent> event, const EventSource& next) {
  std::vector<DebugEvent> events;
  for (; event && events.size() < context_events; event = next()) events.push_back(*event);
  return events;
}

std::optional<Parting> find_parting(const EventSource& next_a, const EventSource& next_b,
                                    std::uint64_t& equal) {
  Fifo<DebugEvent> before;
  for (;; ++equal) {
    std::optional<DebugEvent> a = next_a();
    std::optional<DebugEvent> b = next_b();
    if (a != b)
      return Parting{{before.begin(), before.end()}, events_from(a, next_a), events_from(b, next_b)};
    if (!a) return std::nullopt;
    before.push(std::move(*a));
    if (before.size() > context_events) before.pop();
  }
}

/// A finished run says nothing of the times after its end. Any other's trace simply breaks off.
Time known_until(const StoredRun& run) { return run.status == Status::finished ? run.time : never; }

bool only_breaks_off(const Parting& parting, const RunDiff& diff) {
  return (parting.a.empty() && diff.a.status != Status::finished) ||
         (parting.b.empty() && diff.b.status != Status::finished);
}

EventSource messages_of(const ResultsReader& file, std::int64_t run, const std::set<std::string>& ports,
                        Time until) {
  std::vector<std::string> paths;
  for (const Trace::Port& port : file.ports())
    paths.push_back(ports.contains(port.path()) ? port.path() : "");
  auto row = std::make_shared<ResultsReader::Cursor>(file.trace(run));
  return [=]() -> std::optional<DebugEvent> {
    while (row->next() && row->tag().time <= until) {
      if (const std::string& path = paths[row->port()]; !path.empty())
        return DebugEvent{row->tag(), "sent", path, row->value()};
    }
    return std::nullopt;
  };
}

EventSource debug_events_of(const ResultsReader& file, std::int64_t run, TimeWindow window) {
  return [window, next = file.debug_trace(run)] {
    std::optional<DebugEvent> event = next();
    while (event && !window.holds(event->tag.time)) event = next();
    return event;
  };
}

/// The ports that both runs record at the same interval. The others go to `left_out`.
std::set<std::string> ports_recorded_alike(const Value& a, const Value& b,
                                           std::vector<std::string>& left_out) {
  std::set<std::string> alike;
  for (const Field& port : a.fields()) alike.insert(port.name);
  for (const Change& change : changes_between(a, b)) {
    alike.erase(change.name);
    left_out.push_back(change.name);
  }
  return alike;
}

}  // namespace

std::vector<Change> changes_between(const Value& a, const Value& b) {
  std::vector<Change> changes;
  add_changes({}, &a, &b, changes);
  return changes;
}

Tag Parting::tag() const {
  return std::min(a.empty() ? never_tag : a.front().tag, b.empty() ? never_tag : b.front().tag);
}

bool RunDiff::same_messages() const {
  return a.status == Status::finished && b.status == Status::finished && a.digest == b.digest;
}

RunDiff diff_runs(const ResultsReader& file_a, std::int64_t run_a, const ResultsReader& file_b,
                  std::int64_t run_b) {
  const ResultsReader::Snapshot snapshot_a(file_a);
  const ResultsReader::Snapshot snapshot_b(file_b);
  RunDiff diff{.a = file_a.run(run_a), .b = file_b.run(run_b)};
  diff.settings = changed_settings(diff.a, diff.b);
  diff.inputs = changes_between(input_hashes(diff.a, diff.b), input_hashes(diff.b, diff.a));
  diff.measures = changes_between(measure_values(diff.a), measure_values(diff.b));

  const Time until = std::min(known_until(diff.a), known_until(diff.b));
  if (!diff.same_messages()) {
    const std::set<std::string> ports =
        ports_recorded_alike(file_a.recorded(run_a), file_b.recorded(run_b), diff.ports_left_out);
    diff.messages = find_parting(messages_of(file_a, run_a, ports, until),
                                 messages_of(file_b, run_b, ports, until), diff.equal_messages);
    if (diff.messages && only_breaks_off(*diff.messages, diff)) diff.messages.reset();
  }

  const std::optional<TimeWindow>& window_a = diff.a.info.debug;
  const std::optional<TimeWindow>& window_b = diff.b.info.debug;
  if (!window_a || !window_b) return diff;
  const TimeWindow window{std::max(window_a->from, window_b->from),
                          std::min({window_a->to, window_b->to, until})};
  if (window.from > window.to) return diff;
  diff.debugged = window;
  std::uint64_t equal_events = 0;
  diff.debug = find_parting(debug_events_of(file_a, run_a, window), debug_events_of(file_b, run_b, window),
                            equal_events);
  return diff;
}

}  // namespace simweft
